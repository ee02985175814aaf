// Opens an eval of a repository, new or begun. Nothing here runs its code or calls a model.
import { hash } from 'node:crypto'
import path from 'node:path'
import type { Config } from '../config/config.ts'
import { Misuse, Problem } from '../domain/problem.ts'
import { filesAt } from '../guidance/commit-files.ts'
import { isWithin, filesIn, resolved } from '../system/paths.ts'
import { probeSandbox, SANDBOX_OFF } from '../sandbox/probe.ts'
import { type EvalContext, foldersAt } from './context.ts'
import { copiesInToolchains, ownPackages } from './future/releases.ts'
import { findModels } from './models.ts'
import { openRecord, type Terms } from './record.ts'
import { openHistory, type Source } from './source.ts'

export interface EvalRequest extends Pick<Terms, 'setup' | 'checks' | 'tokens' | 'minutes'> {
  /** Where results go. Without it, a folder that the same terms always lead to. */
  out: string | undefined
}

type Surroundings = Pick<EvalContext, 'config' | 'signal' | 'startServer' | 'tell'>

export async function openEval(
  source: Source,
  { out, ...asked }: EvalRequest,
  surroundings: Surroundings,
): Promise<EvalContext & Disposable> {
  const { config } = surroundings
  await requireSandbox(config)
  const models = await findModels(config)
  const terms: Terms = { repository: path.join(source.root, source.folder), ...asked, models: models.names }
  const usual = path.join(
    config.home.evals,
    `${source.name}-${hash('sha256', JSON.stringify(terms)).slice(0, 8)}`,
  )
  const folders = foldersAt(resolved(path.resolve(out ?? usual)))
  const inside = source.places.find((place) => isWithin(folders.root, place))
  if (inside)
    throw new Misuse(`${folders.root} is inside the repository ${inside}. Give --out a folder outside it.`)

  using undo = new DisposableStack()
  const record = undo.use(await openRecord(folders.root, terms, source.tip))
  const history = await openHistory(source, record.tip, folders.history, config)
  const packages = await ownPackages(filesAt(history.repository, record.tip))
  const hidden = [
    ...source.places,
    ...copiesInToolchains(config.env, packages),
    folders.root,
    config.home.root,
    config.dotenv.file,
    ...filesIn(path.join(config.home.root, 'hidden')).map(resolved),
  ]
  const held = undo.move()
  return {
    ...surroundings,
    models,
    source,
    history,
    folders,
    record,
    hidden,
    [Symbol.dispose]: () => held.dispose(),
  }
}

async function requireSandbox({ sandbox, env }: Config): Promise<void> {
  const state = sandbox ? await probeSandbox(env) : SANDBOX_OFF
  if (state.available) return
  const why =
    "An eval runs agents' commands unread, and hides the answers from them, so it needs the sandbox."
  throw new Problem(`${why} ${state.advice}\n${state.remedy || 'Turn it on, then run this again.'}`)
}
