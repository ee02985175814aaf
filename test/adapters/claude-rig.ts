import { claude } from './dialects/claude.ts'
import { rigOf } from './rig.ts'

export { REPLY } from './rig.ts'

export const rig = (...steps) => rigOf(claude, ...steps)

export const use = (name, input) => ({ name, input })
