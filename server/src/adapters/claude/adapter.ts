import type { Adapter } from '../contract.ts'
import { call } from './call.ts'
import { modelFor } from './launch.ts'
import { probe } from './probe.ts'

/** The user's own Claude Code, started once for each call. */
export const claude: Adapter = { probe, modelFor, call }
