import type { Variables } from '../../server/src/domain/environment.ts'

/** Codex is pinned beside Claude Code, so one folder holds both. */
export { projectClaude as projectCodex } from './project-claude.ts'

/** Codex knows no such model, so it offers each tool as a plain function. */
export const SCRIPTED_MODEL = 'scripted-model'

/** Points a Codex with a fresh home at a scripted model. */
export function codexVariables(url: string): Variables {
  return { OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'scripted-model-needs-no-key' }
}
