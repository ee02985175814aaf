// The orders that chaos gives, and the script that answers them. A reply depends only on its prompt, never on
// how often it was asked for, so a step that is made again ends the same way.
import type { Script } from '../rig/script.ts'

export const KINDS = ['answer', 'direct', 'operation', 'autofix', 'conflict', 'action'] as const
export type Kind = (typeof KINDS)[number]

/** The script reads the kind back from this. */
export function orderText(kind: Kind, serial: number): string {
  return `Chaos ${kind} ${serial}`
}

/** Each call and check takes a moment, so that a kill can land inside it. */
export const SCRIPT: Script = {
  intake: async ({ call, sleep }) => {
    await sleep(100)
    const [, kind, serial] = /Chaos (\w+) (\d+)/.exec(call.prompt) ?? []
    return {
      route: kind === 'answer' || kind === 'operation' ? kind : 'direct',
      project: `project-${serial}`,
    }
  },
  opord: async ({ sleep }) => {
    await sleep(100)
    return { delegations: ['cto', 'cfo'].map((officer) => ({ officer, objective: 'Build it' })) }
  },
  debate: async ({ call, sleep }) => {
    await sleep(100)
    return { agree: call.agent === 'cto' }
  },
  ruling: ({ sleep }) => sleep(100),
  directive: async ({ sleep }) => {
    await sleep(100)
    return { sections: ['backend', 'frontend'].map((domain) => ({ domain, objective: 'Build it' })) }
  },
  plan: async ({ call, folder, sleep, task }) => {
    await sleep(100)
    const checked = (id: string, check = `test -f ${id}.txt`): object =>
      task(id, { checks: [`sleep 0.1; ${check}`] })
    const tasks: Record<string, object[]> = {
      direct: [checked('a')],
      action: [checked('a')],
      operation: call.agent === 'backend-lead' ? [checked('api'), checked('store')] : [checked('page')],
      autofix: [checked('fix', 'grep right fix.txt || { echo "saw $(cat fix.txt)"; false; }')],
      conflict: ['left', 'right'].map((id) => checked(id, `grep ${id} both.txt`)),
    }
    const [, kind = '', serial] = /Chaos (\w+) (\d+)/.exec(call.prompt) ?? []
    const send = { command: `sleep 0.1; echo sent >> ${folder}/sent-${serial}; sleep 0.1`, reason: 'Send it' }
    return { tasks: tasks[kind], actions: kind === 'action' ? [send] : [] }
  },
  work: async ({ call: { task, prompt }, sleep, write }) => {
    const id = task?.id ?? ''
    await sleep(75)
    if (id === 'fix') write('fix.txt', prompt.includes('saw wrong') ? 'right\n' : 'wrong\n')
    else if (id !== 'left' && id !== 'right') write(`${id}.txt`)
    else write('both.txt', prompt.includes('conflicts with yours') ? 'left right\n' : `${id}\n`)
    await sleep(75)
  },
  evaluate: ({ sleep }) => sleep(100),
  report: ({ sleep }) => sleep(100),
}
