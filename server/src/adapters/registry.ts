import type { Adapter, AdapterSettings } from './contract.ts'

const adapters: Record<AdapterSettings['name'], () => Promise<Adapter>> = {
  claude: async () => (await import('./claude/adapter.ts')).claude,
  command: async () => (await import('./command.ts')).command,
}

export function loadAdapter(name: AdapterSettings['name']): Promise<Adapter> {
  return adapters[name]()
}
