import { loadAgents } from '../../staff/agents.ts'
import { table } from '../terminal/layout.ts'
import { type Format, print, printJson } from '../terminal/print.ts'

export function agents({ json }: Format): void {
  const staff = loadAgents().map(({ id, name, role, rank, domains, skills }) => ({
    id,
    name,
    role,
    rank,
    domains,
    skills,
  }))
  if (json) return printJson(staff)
  print(
    table([
      ['ID', 'RANK', 'NAME', 'ROLE'],
      ...staff.map(({ id, rank, name, role }) => [id, rank, name, role]),
    ]),
  )
}
