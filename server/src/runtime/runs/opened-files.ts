// The files that a call would read first, for a small model or an agent with no tools. Left to fetch them, a small model makes their code up.
import { fromRoot } from '../../domain/projects/project.ts'
import { namedIn } from '../../guidance/named-paths.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import type { Briefing, OpenedFile } from '../../prompts/parts/briefing.ts'
import { rulesOf } from '../../prompts/call-kinds.ts'
import { isGenerated } from '../../prompts/parts/generated.ts'
import type { Repository, TreeEntry } from '../../workspace/contract.ts'

const MOST_FILES = 5
/** For all of them together. A file is shown whole or not at all. */
const MOST_BYTES = 6000
/** Not a link or a submodule. */
const PLAIN_FILE = /^100/

/** They say how a project is installed and tested, which its first plan has to propose. */
const MANIFESTS = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod', 'Makefile']

export async function openedFiles(
  repository: Pick<Repository, 'listFiles' | 'listTree' | 'readTexts'>,
  commit: string,
  briefing: Pick<Briefing, 'run' | 'call' | 'again'>,
): Promise<OpenedFile[]> {
  const { run, call } = briefing
  const { facts } = rulesOf(call)
  const files = await repository.listFiles(commit)
  const manifests = facts.includes('manifests') && !run.settings ? MANIFESTS : []
  const named = facts.includes('named_files')
    ? namedIn(textsFor(briefing).join('\n'), files, run.project?.folder)
    : []
  const wanted = new Set([
    ...named.filter((file) => !isGenerated(file)),
    ...manifests.map((name) => fromRoot(run.project, name)).filter((name) => files.includes(name)),
  ])
  if (wanted.size === 0) return []

  const tree = (await repository.listTree(commit)).filter((entry) => wanted.has(entry.path))
  let bytesLeft = MOST_BYTES
  const fitting: TreeEntry[] = []
  for (const name of wanted) {
    const entry = tree.find((each) => each.path === name && PLAIN_FILE.test(each.mode))
    if (!entry || entry.size > bytesLeft || fitting.length === MOST_FILES) continue
    fitting.push(entry)
    bytesLeft -= entry.size
  }
  const texts = await repository.readTexts(fitting.map(({ id }) => id))
  return fitting.flatMap(({ id, path: name }) => {
    const text = texts.get(id)
    return text ? { path: name, text } : []
  })
}

function textsFor({ run, call, again }: Pick<Briefing, 'run' | 'call' | 'again'>): string[] {
  const task = taskOfStep(run, call)
  if (call.kind === 'choice') {
    const { diagnosis, remedies = [] } = run.bugfix ?? {}
    const evidence = diagnosis?.whys.map((why) => why.evidence.text) ?? []
    return [...evidence, ...remedies.map(({ how }) => how), ...wordsOf(run)]
  }
  if (!task) return wordsOf(run)
  // Once work has begun, the worktree is no longer what the commit holds.
  const isUntouched = task.commit === null && task.carry === null && !again
  return isUntouched ? [task.spec.brief, ...wordsOf(run)] : []
}
