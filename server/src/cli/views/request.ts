import { ProposalCard } from '../../domain/runs/council.ts'
import { ActionCard, AndonCard, PlanCard, TestsCard } from '../../domain/company/messages.ts'
import { PermissionCard } from '../../domain/company/permission.ts'
import type { MessageRow } from '../../domain/company/rows.ts'
import { StaffingCard } from '../../domain/agents/staffing.ts'
import { choicesOf, isBudgetCard, listChoices } from '../../domain/text/choices.ts'
import { clean, oneLine, spelledOut } from '../terminal/clean.ts'
import { indent, paragraphs, section } from '../terminal/layout.ts'
import { outgoingSection } from './outgoing.ts'
import { permissionCardText } from './permission.ts'
import { planText } from './plan.ts'
import { commandLine } from './project.ts'

/** The card of an approval request. A kind with no card of its own shows its `content`. */
export function requestText({ id, run_id, content, payload }: MessageRow): string {
  const permission = PermissionCard.safeParse(payload)
  if (permission.success) return permissionCardText(id, permission.data)
  const plan = PlanCard.safeParse(payload)
  if (plan.success) return planText(plan.data)
  const action = ActionCard.safeParse(payload)
  if (action.success) return paragraphs(actionText(action.data), outgoingSection(action.data, run_id))
  const staffing = StaffingCard.safeParse(payload)
  if (staffing.success) return paragraphs(content, staffingText(staffing.data))
  const proposal = ProposalCard.safeParse(payload)
  if (proposal.success) return proposalText(proposal.data)
  const tests = TestsCard.safeParse(payload)
  // Nothing in a diff may be hidden from the one who approves it.
  if (tests.success)
    return paragraphs(
      spelledOut(content.replaceAll('\r\n', '\n')),
      section('The check printed', tests.data.output ? [clean(tests.data.output)] : []),
    )
  const andon = AndonCard.safeParse(payload)
  const opinions = andon.data?.opinions.map(({ agent, reason }) => `${agent}: ${reason}`) ?? []
  return paragraphs(content, section('Superiors said', opinions))
}

/** Each command that decides the request, with what it will do. */
export function decisionHint(run: number, { id, payload }: MessageRow): string {
  const lines = listChoices(choicesOf('en', payload)).flatMap(({ verdict, label, effect }) => [
    `echelon ${verdict} ${run} --request ${id}${verdict === 'revise' ? ' "what to change"' : ''}`,
    indent(`${label}: ${clean(effect)}`),
  ])
  const figure = isBudgetCard(payload) ? ['To name a figure, add to "echelon approve": --budget 2m'] : []
  return section('Decide with one of:', [...lines, ...figure])
}

function actionText({ by, command, reason, commit, tool, status, reasons, evidence }: ActionCard): string {
  const place = tool ? 'on your tool server' : 'in an empty folder'
  return paragraphs(
    `SIL 4: ${oneLine(by)} asks to run this once, with your credentials, ${commit ? `on commit ${commit.slice(0, 10)}` : place}`,
    indent(`${commandLine(command)}\n${clean(reason)}`),
    // Only a run with tasks has done work by now.
    tool ? null : clean(evidence ? `The work is ${status}. ${reasons.en}` : reasons.en),
  )
}

function staffingText({ action, id, name, role, diff, over_capacity: over, refused }: StaffingCard): string {
  const verb = { hire: 'Hire', edit: 'Edit', retire: 'Retire', restore: 'Restore' }[action]
  // Nothing in an agent's instructions may be hidden from the one who approves them.
  const changes = indent(spelledOut(diff.replaceAll('\r\n', '\n'))) || 'Its files do not change.'
  return paragraphs(
    refused
      ? `Your text was not applied. ${refused}\nApproving without --file takes the PM's draft below.`
      : null,
    `${verb} ${oneLine(name)} (${oneLine(id)}): ${clean(role)}`,
    action === 'retire' ? 'Its versions are kept, so it can be restored.' : changes,
    over && `This makes ${over.staff} agents, and this host can run about ${over.capacity} at once.`,
    action === 'retire' ? null : 'To write it yourself, add to "echelon approve": --file CLAUDE.md',
  )
}

function proposalText({ title, order, reason, project }: ProposalCard): string {
  return paragraphs(
    `The Council proposes: ${clean(title)}\n${project ? `Project ${oneLine(project)}` : 'New project'}`,
    clean(reason),
    section('Approving gives this order', [spelledOut(order)]),
    'If you reject it, it is not proposed again.',
  )
}
