// All that a setup command's result depends on, apart from the checkout.
import { hash } from 'node:crypto'
import path from 'node:path'
import { withoutVariables } from '../domain/environment.ts'
import type { CommandOptions } from '../sandbox/command.ts'
import { stampTools } from '../sandbox/tool-stamps.ts'
import { cacheVariables } from '../workspace/caches.ts'
import type { EnvironmentSpec } from './contract.ts'

export function keyOf(
  { setup, programs }: EnvironmentSpec,
  { cwd, root = cwd, env, confinement }: CommandOptions,
): string {
  const variables = withoutVariables(env, Object.keys(cacheVariables('/')))
  const reach = confinement && [confinement.approved, confinement.hosts, confinement.ports]
  const facts = [setup, path.relative(root, cwd), stampTools(programs, variables), reach]
  return hash('sha256', JSON.stringify(facts)).slice(0, 32)
}
