// The company as it is now, kept current by Realtime.
import { signal } from '@preact/signals'
import type { AgentRow, CallRow, CompanyRow, RunRow, TaskRow } from '../../../src/domain/rows.ts'

export const company = signal<CompanyRow | null>(null)
export const agents = signal<AgentRow[]>([])
/** Every open run, the latest ended ones, and any that the conversation shows. Newest first. */
export const runs = signal<RunRow[]>([])
/** The tasks of `runs`, in plan order. */
export const tasks = signal<TaskRow[]>([])
export const runningCalls = signal<CallRow[]>([])
/** Goes up each time the page has caught up. A view that reads rows itself reads them again then. */
export const catchUps = signal(0)
