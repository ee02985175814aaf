// Echelon with its default settings. An order is a question, which the CEO answers in one call.
import type { SupabaseClient } from '@supabase/supabase-js'
import type pg from 'pg'
import { type Company, temporaryCompany } from '../../rig/company.ts'
import { connectTo } from '../../rig/server.ts'
import { instantAgent } from './agent.ts'
import type { Contender } from './contender.ts'

const ORDER = { node_type: 'root', agent_id: 'ceo', msg_type: 'user_message', content: 'How are things?' }
const ANSWER = { route: 'answer', sil: 1, title: 'Scripted', text: 'All is well.' }

const STATE = `select
  exists (select from engine.inbox) or exists (select from runs where status in ('queued', 'active')) as busy,
  (select status from runs where status not in ('queued', 'active', 'done') limit 1) as astray`

export async function openEchelon(): Promise<Contender & { company: Company }> {
  const company = await temporaryCompany('bench', {})
  const agent = instantAgent(company.folder)
  agent.reply({ intake: ANSWER })
  company.env.ECHELON_COMMAND = agent.command.join(' ')
  // Both are kept, since opening a connection for each look would take the processor from the server.
  let client: SupabaseClient | undefined
  let connection: pg.Client | undefined

  async function stop(): Promise<void> {
    await connection?.end()
    connection = undefined
    await company.stop()
  }

  return {
    name: 'Echelon',
    folder: company.folder,
    company,
    agent,
    start: () => company.start(),
    stop,
    pid: () => company.pid(),
    async draftOrder() {
      const messages = (client ??= company.client()).from('messages')
      return async () => messages.insert(ORDER).throwOnError()
    },
    async isIdle() {
      connection ??= await connectTo(company.keys().dbUrl)
      const [state] = (await connection.query<{ busy: boolean; astray: string | null }>(STATE)).rows
      if (state?.busy) return false
      if (state?.astray)
        throw new Error(`An order ended as ${state.astray}:\n${company.output().slice(-2000)}`)
      return true
    },
    async [Symbol.asyncDispose]() {
      await connection?.end()
      await company[Symbol.asyncDispose]()
    },
  }
}
