// What each call of an order replies.
import type { Bug, Change, Project } from './projects.ts'

const TESTS = ['no_compromise', 'concedes_no_requirement', 'removes_root_cause', 'not_only_the_symptom']

/** By kind of call, or by kind and agent. `settings` are for a project's first plan. */
export function repliesTo(change: Change | Bug, settings?: Project['settings']): Record<string, object> {
  const { title, brief, check, order } = change
  const criteria = [title, 'A test shows it, and the existing tests pass.']
  const task = { id: 'change', title, brief, size: 'S', needs: [], checks: [check], criteria }
  const requirements = [{ text: order, check }]
  const plan = { accept: true, reason: 'One small task.', tasks: [task], requirements, settings }
  const usual = {
    intake: { route: 'direct', sil: 2, title, text: 'A plan will follow.', domain: 'general' },
    plan,
    work: { accept: true, summary: `${title}: done, with a test. I ran ${check}, which passes.` },
    evaluate: { pass: true, findings: [] },
  }
  if (!('fault' in change)) return usual

  const remedies = change.remedies.map(([name, how]) => ({ title: name, how, kind: 'structural' }))
  const whys = change.whys.map(([why, because, text]) => ({ why, because, evidence: { kind: 'code', text } }))
  const regression = { task: task.id, command: check, files: change.edits.slice(1).map(([file]) => file) }
  const proof = { regression, why_no_regression: '', typecheck: null, why_no_typecheck: 'Not installed.' }
  const tests = Object.fromEntries(TESTS.map((name) => [name, { pass: true, why: 'The cause is gone.' }]))
  return {
    ...usual,
    intake: { ...usual.intake, route: 'bugfix', defect: true },
    diagnosis: { whys, cause: change.cause },
    remedies: { remedies: remedies.slice(0, 2) },
    'remedies cto': { remedies: remedies.slice(2) },
    choice: { remedy: 1, kind: 'structural', tests },
    plan: { ...plan, proof },
  }
}
