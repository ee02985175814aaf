import { openOffer } from '../../domain/projects/offer.ts'
import { NO_SETTINGS, placeOf, type ProjectSettings } from '../../domain/projects/project.ts'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { counted, figure } from '../../domain/text/numbers.ts'
import { shellWords } from '../../domain/text/shell-words.ts'
import { spelledOut } from '../terminal/clean.ts'
import { paragraphs, section } from '../terminal/layout.ts'

/** Never cut or stripped, because the chairman approves exactly these. */
export function commandLine(command: string): string {
  return `$ ${spelledOut(command).replaceAll('\n', '\n> ')}`
}

export function settingsLines({ setup, run, checks, copy, read, hosts, ports }: ProjectSettings): string[] {
  const labelled = (label: string, values: string[]): string[] =>
    values.map((value) => label.padEnd(7) + value)
  return [
    ...labelled('setup', setup ? [commandLine(setup)] : []),
    ...labelled('check', checks.map(commandLine)),
    ...labelled('run', run ? [commandLine(run)] : []),
    ...labelled('copy', copy.map(spelledOut)),
    ...labelled('read', read.map(spelledOut)),
    ...labelled('host', hosts.map(spelledOut)),
    ...labelled('port', ports.map(String)),
  ]
}

export function standingText({ standing_tokens: tokens }: ProjectRow): string {
  return tokens === null ? 'off' : `up to ${figure(tokens)} tokens`
}

export function phaseText({ phase, phase_pinned: pinned, builds, deployed }: ProjectRow): string {
  const facts = `${counted(builds, 'successful build')}, ${deployed ? 'deployed' : 'not deployed'}`
  return `${phase}${pinned ? ', pinned' : ''} (${facts})`
}

export function remoteText({ id, remote }: ProjectRow): string {
  return `With more than one host, its work is pushed to refs/echelon/${id}/ of ${remote} only if you allow it. You are asked once.`
}

export function settingsText(project: ProjectRow): string {
  const offer = openOffer(project)
  const text = paragraphs(
    section('Settings', settingsLines(project.settings ?? NO_SETTINGS)),
    offer &&
      section(
        `Offered, from ${offer.sources.map(spelledOut).join(', ')}`,
        settingsLines({ ...NO_SETTINGS, ...offer }),
      ),
    offer &&
      `None of this runs until you accept it: echelon project set ${shellWords([project.name])} --accept`,
  )
  return text || 'No settings. A plan may propose them.'
}

export function projectText(project: ProjectRow, isHosted: boolean): string {
  return paragraphs(
    `${project.name}: ${placeOf(project)}, following ${project.branch}\nPhase: ${phaseText(project)}\nStanding approval: ${standingText(project)}`,
    project.home && `It is on ${project.host} until ${project.home.host} is back and it has no live run.`,
    project.notes &&
      `Echelon's notes are ${project.notes === 'repo' ? 'committed with the work' : 'private'}.`,
    project.issue_label && `An issue that gets the label "${project.issue_label}" becomes an order.`,
    isHosted ? project.remote && remoteText(project) : null,
    settingsText(project),
    section('Checks approved before', project.approved_checks.map(commandLine)),
  )
}
