import { PRESETS } from '../../server/src/system/installation.ts'
import { agentOf, readPresets } from '../../server/src/staff/agents.ts'

/** The presets as they are shipped, with no database. */
export function loadAgents(root = PRESETS) {
  return readPresets(root).map((preset) => agentOf(preset, preset.folder))
}
