// Gathers what a run's call is told.
import type { Conversation } from '../../adapters/contract.ts'
import { roomForInstructions } from '../../adapters/room.ts'
import type { AdapterSettings } from '../../config/adapter-settings.ts'
import { mapStrings } from '../../domain/clean.ts'
import type { HookFile } from '../../domain/projects/guidance.ts'
import type { Call } from '../../domain/runs/job.ts'
import type { Run } from '../../domain/runs/run.ts'
import { assignedSecrets } from '../../guards/leaks.ts'
import { MASK } from '../../guards/secrets.ts'
import { citationsIn } from '../../guidance/citations.ts'
import { filesAt } from '../../guidance/commit-files.ts'
import { digestOf, hooksOf } from '../../guidance/hooks.ts'
import { hostFacts } from '../../guidance/host.ts'
import { instructionsFor } from '../../guidance/instructions/gather.ts'
import { commitStyleOf } from '../../guidance/messages/style.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import { taskOfStep } from '../../pipeline/core/tasks.ts'
import { carriesChange } from '../../pipeline/tasks/carry.ts'
import { workerMay } from '../../pipeline/tasks/documents.ts'
import { rulesOf } from '../../prompts/call-kinds.ts'
import { mayDraftActions } from '../../prompts/parts/actions.ts'
import type { Briefing } from '../../prompts/parts/briefing.ts'
import type { Staff } from '../../staff/staff.ts'
import { standingDecisions } from '../../store/decisions.ts'
import { companyFacts } from '../../store/facts.ts'
import { hooksSeen } from '../../store/projects.ts'
import { readServers } from '../../tool-servers/registry.ts'
import type { Repository, Workspace } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'
import type { RunAttempt } from '../jobs/owner.ts'
import type { SandboxWait } from '../limits/sandbox-wait.ts'
import { type Folder, projectOf, repositoryOf, taskWorktree } from '../projects/folders.ts'
import { type IssueParts, issuesAtIntake } from '../projects/issues.ts'
import { versionsAt } from '../projects/versions.ts'
import { cautionsFor } from './cautions.ts'
import { openedFiles } from './opened-files.ts'

interface BriefingParts extends IssueParts {
  workspace: Workspace
  staff: Staff
  sandbox: SandboxWait
}

export async function briefingFor(
  parts: BriefingParts,
  { run, job: { again } }: RunAttempt,
  call: Call,
  { commit }: Folder,
): Promise<Briefing> {
  const { core, workspace, staff, sandbox } = parts
  const { config, database } = core
  const { facts, folder } = rulesOf(call)
  const briefing: Briefing = { run, call, again, isOffline: !!config.sealed }
  if (run.project) briefing.standing = await standingDecisions(database, run.project.id)
  if (facts.includes('company')) {
    briefing.company = await companyFacts(database, run.id, [run.order.project, ...wordsOf(run)].join('\n'))
    briefing.toolServers = (await readServers(config.home)).map(({ name, agents }) => ({ name, agents }))
  }
  if (facts.includes('issues')) briefing.issues = await issuesAtIntake(parts, run)
  if (facts.includes('agent_files'))
    briefing.agentFiles = Object.fromEntries(run.staffing?.shown.map((id) => [id, staff.filesOf(id)]) ?? [])
  if (commit === null) return briefing

  const repository = repositoryOf(workspace, run)
  if (facts.includes('earlier_diff')) Object.assign(briefing, await diffsOfEarlier(repository, run, call))
  if (call.kind === 'plan' && mayDraftActions(briefing)) briefing.remotes = await remoteNames(repository)
  const task = taskOfStep(run, call)
  const base = folder === 'task_commit' ? task?.base : null
  // A diff is judged by the instructions that stood before it.
  const guide = base ?? commit
  const work = {
    text: textAbout(run, call),
    changed: task?.files.map(({ path }) => path) ?? [],
    folder: repository.folder,
  }
  const listed = repository.listFiles(commit)
  const [files, instructions, hooks, style, cautions, diff, missing, host] = await Promise.all([
    listed,
    facts.includes('instructions')
      ? (base ? repository.listFiles(base) : listed).then((names) =>
          instructionsFor(filesAt(repository, guide), names, work),
        )
      : undefined,
    facts.includes('hooks') ? newHooks(core, repository, run, commit) : undefined,
    facts.includes('commit_style') ? commitStyleOf(repository, commit) : undefined,
    facts.includes('cautions')
      ? versionsAt(config, repository, commit).then((found) => cautionsFor(config, repository, run, found))
      : undefined,
    base ? repository.diff(base, commit) : undefined,
    task && folder === 'task_worktree' && workerMay(run, call.agent, 'edit')
      ? repository.missingFrom(taskWorktree(run.id, task.key))
      : [],
    facts.includes('host')
      ? versionsAt(config, repository, commit).then(async ({ env }) =>
          hostFacts({ ...config.env, ...env }, (await sandbox.whyNone()) === null),
        )
      : undefined,
  ])
  return {
    ...briefing,
    repository: { files, instructions, hooks, style },
    cautions,
    diff,
    missing,
    host,
  }
}

/** Adds what depends on the model that takes the call, and on what its conversation holds. */
export async function fittedTo(
  { core, workspace }: BriefingParts,
  briefing: Briefing,
  { commit }: Folder,
  reader: { conversation: Conversation; adapter: AdapterSettings; readsFiles: boolean },
): Promise<Briefing> {
  const { run, call, repository: known } = briefing
  const room = roomForInstructions(reader.adapter)
  if (rulesOf(call).facts.includes('cited_code')) {
    // A small model's conversation may have been cut to fit its context.
    if ('id' in reader.conversation && room === undefined) return { ...briefing, hasDiagnosis: true }
    const evidence = run.bugfix?.diagnosis?.whys.map((why) => why.evidence.text).join('\n') ?? ''
    const cited = run.head ? await citationsIn(evidence, repositoryOf(workspace, run), run.head) : []
    return { ...briefing, room, cited: mapStrings(cited, core.redact) }
  }
  // Any other model opens the files that it needs, and an editing tool makes it open them again.
  const isShownFiles = room !== undefined || !reader.readsFiles
  if (!known || commit === null || !isShownFiles) return { ...briefing, room }
  const opened = await openedFiles(repositoryOf(workspace, run), commit, briefing)
  return { ...briefing, room, repository: { ...known, opened } }
}

/** A name may itself be an address, with a credential. */
async function remoteNames(repository: Repository): Promise<string[] | undefined> {
  const found = await repository.remote.remotes().catch(() => null)
  if (!found) return undefined
  const names = [...found.addresses.keys()].filter((name) => !/[:@]/.test(name))
  return names.toSorted((a, b) => Number(b === found.pushesTo) - Number(a === found.pushesTo))
}

/** All that may say which files a call's work touches. */
function textAbout(run: Run, call: Call): string {
  const task = taskOfStep(run, call)
  const sections = run.sections.filter(({ domain }) => call.kind === 'plan' && domain === call.domain)
  const specs = task ? [task.spec] : sections.flatMap(({ tasks }) => tasks)
  // Among several tasks, the order speaks of the others' files too.
  const isWhole = !task || run.tasks.length === 1
  return [
    ...specs.flatMap(({ title, brief, criteria, checks, paths = [] }) => [
      title,
      brief,
      criteria,
      checks,
      paths,
    ]),
    ...sections.map(({ objective }) => objective),
    isWhole ? [...wordsOf(run), run.bugfix?.chosen?.how ?? ''] : [],
  ]
    .flat()
    .join('\n')
}

/** None while they are as they were when the chairman last approved a plan. A private hook may hold a token. */
async function newHooks(core: Core, repository: Repository, run: Run, commit: string): Promise<HookFile[]> {
  const hooks = await hooksOf(repository, commit)
  if (hooks.length === 0 || digestOf(hooks) === (await hooksSeen(core.database, projectOf(run).id))) return []
  return hooks.map(({ path, text }) => ({ path, text: withoutSecrets(core.redact, text) }))
}

function withoutSecrets(redact: Core['redact'], script: string): string {
  return assignedSecrets(script).reduce((rest, secret) => rest.replaceAll(secret, MASK), redact(script))
}

/** The evaluator of a task that carries the change sees all of it in that task's diff. */
async function diffsOfEarlier(
  repository: Repository,
  run: Run,
  call: Call,
): Promise<Pick<Briefing, 'earlierDiff' | 'revisionDiff'>> {
  const { earlier, revision } = run
  const task = taskOfStep(run, call)
  if (call.kind === 'evaluate' && task?.commit && revision?.unrevised && carriesChange(run, task))
    return { revisionDiff: await repository.diff(revision.unrevised, task.commit) }
  if (earlier?.state !== 'pending' && earlier?.state !== 'accepted') return {}
  // The commits of an accepted change may be on another host.
  return { earlierDiff: await repository.diff(earlier.base, earlier.head).catch(() => []) }
}
