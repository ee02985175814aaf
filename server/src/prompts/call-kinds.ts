// Each kind of a run's model call. Its reply is the schema of the same name in domain/runs/replies.ts.
import type { Call, StepOf } from '../domain/runs/job.ts'
import { type JsonSchema, provingPlanSchema, type Reply } from '../domain/runs/replies.ts'
import type { Run } from '../domain/runs/run.ts'
import { taskOfStep } from '../pipeline/core/tasks.ts'
import { commandsOfPlan } from '../pipeline/requests/plan.ts'
import { mustProve } from '../pipeline/tasks/regression.ts'
import { andonRequest } from './calls/andon.ts'
import { choiceRequest, diagnosisRequest, remediesRequest } from './calls/bugfix.ts'
import { councilRequest } from './calls/council.ts'
import { debateRequest, rulingRequest } from './calls/debate.ts'
import { directiveRequest } from './calls/directive.ts'
import { evaluateRequest } from './calls/evaluate.ts'
import { intakeRequest } from './calls/intake.ts'
import { opordRequest } from './calls/opord.ts'
import { planRequest } from './calls/plan.ts'
import { reportRequest } from './calls/report.ts'
import { researchRequest } from './calls/research.ts'
import { staffingRequest } from './calls/staffing.ts'
import { workRequest } from './calls/work.ts'
import type { Briefing, Request } from './parts/briefing.ts'

/** Where a call runs, and what it may do there. File tools come with the office's, except under `run_alone`. */
type Access =
  /** `delegate`: the office's tools, for an agent with tools of the user's, or a CEO with a terminal session to delegate to. */
  | { folder: 'empty'; tools: 'none' | 'delegate' }
  /** A throwaway checkout of all that the run has merged, or of its task's commit. `run` adds a shell, where one is allowed. */
  | { folder: 'run_head' | 'task_commit'; tools: 'read' | 'run' | 'run_alone' }
  /** What the call leaves here is committed for its task. */
  | { folder: 'task_worktree'; tools: 'write' }

export type CallRules<Kind extends Call['kind'] = Call['kind']> = Access & {
  prompt(briefing: Briefing, call: StepOf<Kind>): Request
  /** The pool whose slots it shares. `workers` is the ViewHolder pool. */
  lane: 'intake' | 'staff' | 'workers'
  /**
   * The agent's conversation that it continues. `project_fork` works on a copy, and leaves the original free.
   * `diagnosis_fork` copies the diagnosis's, if the agent made it. `direct` is for an agent that the chairman writes to; the CEO gets `company` facts in its place.
   */
  conversation: 'none' | 'direct' | 'project' | 'project_fork' | 'diagnosis_fork' | 'task'
  /** The charter goes to those who direct the company. Any other step states the few rules that it needs. */
  charter: boolean
  /** The points in a preset's role are about other work, so it is told only who it is. */
  briefRole?: true
  /** What is fetched for the prompt, beyond the run and the list of the folder's files. */
  facts: (
    | 'company'
    | 'memory'
    | 'brief_memory'
    | 'cited_code'
    | 'agent_files'
    | 'named_files'
    | 'manifests'
    | 'instructions'
    | 'hooks'
    | 'cautions'
    | 'commit_style'
    | 'earlier_diff'
    | 'host'
    | 'issues'
  )[]
  /** A schema that asks more of this call than its reply's usual one. */
  schema?(run: Run, call: StepOf<Kind>): JsonSchema | null
  /** Shell commands in the reply. If bash cannot read one, the call is made again. */
  commands?(reply: Reply<Kind>): string[]
  /** A commit that the run builds on after this reply, which other hosts must then be able to fetch. */
  buildsOn?(reply: Reply<Kind>, run: Run, call: StepOf<Kind>): string | null | undefined
}

const OF_STAFF = { lane: 'staff', conversation: 'project', charter: true } as const
const FROM_FACTS = { ...OF_STAFF, folder: 'empty', tools: 'none' } as const
const FROM_CODE = { ...OF_STAFF, folder: 'run_head', tools: 'read' } as const

const CALL_KINDS: { [Kind in Call['kind']]: CallRules<Kind> } = {
  intake: {
    prompt: intakeRequest,
    charter: false,
    folder: 'empty',
    tools: 'delegate',
    lane: 'intake',
    conversation: 'direct',
    facts: ['company', 'issues'],
  },
  research: {
    ...FROM_CODE,
    prompt: researchRequest,
    charter: false,
    // What an earlier call read may have moved since, and a citation must be of this commit.
    conversation: 'none',
    facts: ['named_files', 'instructions', 'cautions', 'earlier_diff'],
  },
  opord: { ...FROM_CODE, prompt: opordRequest, facts: ['memory'] },
  debate: { ...FROM_FACTS, prompt: debateRequest, conversation: 'project_fork', facts: [] },
  ruling: { ...FROM_FACTS, prompt: rulingRequest, facts: [] },
  directive: { ...FROM_CODE, prompt: directiveRequest, facts: ['memory'] },
  plan: {
    ...FROM_CODE,
    prompt: planRequest,
    charter: false,
    facts: [
      'brief_memory',
      'named_files',
      'manifests',
      'instructions',
      'hooks',
      'cautions',
      'earlier_diff',
      'host',
    ],
    schema: (run, { domain }) => (mustProve(run, domain) ? provingPlanSchema() : null),
    commands: commandsOfPlan,
  },
  work: {
    prompt: workRequest,
    charter: false,
    folder: 'task_worktree',
    tools: 'write',
    lane: 'workers',
    conversation: 'task',
    facts: ['named_files', 'instructions', 'commit_style', 'earlier_diff'],
  },
  evaluate: {
    prompt: evaluateRequest,
    charter: false,
    folder: 'task_commit',
    tools: 'run_alone',
    lane: 'staff',
    conversation: 'none',
    facts: ['instructions', 'earlier_diff'],
    buildsOn: ({ pass }, run, call) => (pass ? taskOfStep(run, call)?.commit : null),
  },
  report: { ...FROM_FACTS, prompt: reportRequest, charter: false, briefRole: true, facts: [] },
  andon: { ...FROM_FACTS, prompt: andonRequest, facts: [] },
  staffing: { ...FROM_FACTS, prompt: staffingRequest, facts: ['agent_files'] },
  council: { ...FROM_FACTS, prompt: councilRequest, facts: ['company', 'memory'] },
  diagnosis: {
    ...FROM_CODE,
    prompt: diagnosisRequest,
    charter: false,
    tools: 'run',
    facts: ['brief_memory', 'named_files', 'instructions', 'cautions', 'earlier_diff'],
  },
  remedies: {
    ...FROM_FACTS,
    prompt: remediesRequest,
    charter: false,
    briefRole: true,
    conversation: 'diagnosis_fork',
    facts: ['cited_code'],
  },
  choice: { ...FROM_CODE, prompt: choiceRequest, charter: false, briefRole: true, facts: ['named_files'] },
}

/** A call that only weighs or sums up what others have said is not given the chairman's files. */
export function seesAttachments(call: Call): boolean {
  return !['debate', 'ruling', 'report', 'andon'].includes(call.kind)
}

/** A step of a small change or fix that touches nothing delicate, the plan of a mere push, or a question not about security. */
export function isRoutine(run: Run, call: Call): boolean {
  if (call.kind === 'research') return run.researchDomain !== 'security'
  if (call.kind === 'plan' && run.changesNoFile && run.sil === 4) return true
  const isSmall = (taskOfStep(run, call)?.spec.size ?? 'S') === 'S'
  return (
    (run.route === 'direct' || run.route === 'bugfix') && call.kind !== 'intake' && run.sil <= 2 && isSmall
  )
}

export function rulesOf({ kind }: Call): CallRules {
  return CALL_KINDS[kind] as CallRules
}
