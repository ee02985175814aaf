import { loadConfig } from '../../../config/config.ts'
import type { Command } from '../../command.ts'
import { readProject } from '../../company/projects.ts'
import { reachCompany } from '../../company/reach.ts'
import { type Format, print, printJson } from '../../terminal/print.ts'
import { projectText } from '../../views/project.ts'

export function declare(command: Command): void {
  command.description("Show a project's settings").argument('<name>').jsonOption().action(showProject)
}

async function showProject(name: string, { json }: Format): Promise<void> {
  const config = loadConfig()
  const project = await readProject(await reachCompany(config), name)
  if (json) printJson(project)
  else print(projectText(project, Boolean(config.hosted)))
}
