// All that a setup command's result depends on, apart from the checkout.
import { hash } from 'node:crypto'
import path from 'node:path'
import { withoutVariables } from '../domain/environment.ts'
import type { CommandOptions } from '../sandbox/command.ts'
import { stampTools } from '../sandbox/tool-stamps.ts'
import { cacheVariables } from '../workspace/caches.ts'

export function keyOf(setup: string, { cwd, root = cwd, env, confinement }: CommandOptions): string {
  const started = setup.split(/[;&|\n]+/).flatMap((part) => /^\s*([\w.-]+)\s/.exec(part)?.[1] ?? [])
  const variables = withoutVariables(env, Object.keys(cacheVariables('/')))
  const reach = confinement && [confinement.approved, confinement.hosts, confinement.ports]
  const facts = [setup, path.relative(root, cwd), stampTools(started, variables), reach]
  return hash('sha256', JSON.stringify(facts)).slice(0, 32)
}
