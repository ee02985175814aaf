import { type Breakdown, breakdownOf } from '../../domain/company/cfo.ts'
import { Problem } from '../../domain/problem.ts'
import { comparisonText, percent, priceText, totalText } from '../../domain/shown/cfo.ts'
import { figure } from '../../domain/text/numbers.ts'
import type { Command } from '../command.ts'
import { readCfoReport, readLatestSpender, readLedger } from '../company/costs.ts'
import { readProject } from '../company/projects.ts'
import { reachCompany } from '../company/reach.ts'
import { readRun } from '../company/runs.ts'
import { oneLine } from '../terminal/clean.ts'
import { paragraphs, section, table } from '../terminal/layout.ts'
import { type Format, print, printJson } from '../terminal/print.ts'
import { parseId } from '../values.ts'

export function declare(command: Command): void {
  command
    .description("The CFO's report: each agent's share, and a run against the recent average")
    .argument('[run]', "the run's number; by default the latest ended run, and the total so far", parseId)
    .option('--project <name>', 'only this project')
    .jsonOption()
    .examples('costs', 'costs 4', 'costs --project shop --json')
    .action(costs)
}

async function costs(id: number | undefined, options: Format & { project?: string }): Promise<void> {
  const db = await reachCompany()
  const project = options.project === undefined ? undefined : await readProject(db, options.project)
  const run = id ? await readRun(db, id) : await readLatestSpender(db, project?.id)
  if (run && project && run.project_id !== project.id)
    throw new Problem(`Run ${run.id} is not one of ${project.name}'s. Leave out the run or --project.`)
  const report = run && (await readCfoReport(db, run))
  const overall = id ? null : breakdownOf(await readLedger(db, project?.id))
  if (options.json) return printJson({ run: report, overall })

  print(
    paragraphs(
      run && report && part(`Run ${run.id}: ${oneLine(run.title, 200)}`, report, comparisonText(report)),
      overall && part(`${project?.name ?? 'The company'}, so far`, overall),
    ),
  )
}

function part(heading: string, breakdown: Breakdown, ...remarks: string[]): string {
  const lines = breakdown.agents.map((agent) => [
    agent.agent_id,
    percent(agent.share),
    figure(agent.tokens),
    figure(agent.calls),
    priceText(agent),
  ])
  const details =
    lines.length > 0 ? [...remarks, '', table([['AGENT', 'SHARE', 'TOKENS', 'CALLS', 'COST'], ...lines])] : []
  return section(heading, [totalText(breakdown), ...details])
}
