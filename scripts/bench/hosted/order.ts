// An order of a realistic size. Its words and code are cut from this repository, so they compress as real ones do.
import { globSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Script } from '../../rig/script.ts'

const ROOT = path.resolve(import.meta.dirname, '../../..')

/** The agent's functions run in its own process, so they find their material in its folder. */
export function layOutMaterial(folder: string): void {
  const joined = (pattern: string): string =>
    globSync(pattern, { cwd: ROOT })
      .sort()
      .map((file) => readFileSync(path.join(ROOT, file), 'utf8'))
      .join('\n')
  const prose = joined('docs/*.md').replaceAll(/[^A-Za-z.,]+/g, ' ')
  writeFileSync(path.join(folder, 'code.txt'), joined('server/src/pipeline/*.ts'))
  writeFileSync(
    path.join(folder, 'words.mjs'),
    `const prose = ${JSON.stringify(prose)}
     export const words = (length) => 'So ' + prose.substr(Math.random() * (prose.length - length), length)`,
  )
}

type Words = { words: (length: number) => string }

/** The whole chain with two officers, and five tasks that each write 15 kB. */
export const STANDARD_ORDER: Script = {
  intake: async ({ call, folder, emit, sleep, fs }) => {
    const { words } = (await import(`${folder}/words.mjs`)) as Words
    if (!fs.existsSync(`${folder}/speak`))
      return { route: 'operation', title: `App ${call.call_id}`, text: words(300) }
    for (; fs.existsSync(`${folder}/speak`); await sleep(1000))
      emit({ type: 'text', text: `\n${words(140)}` })
    return { route: 'answer' }
  },
  opord: async ({ folder }) => {
    const { words } = (await import(`${folder}/words.mjs`)) as Words
    const paragraphs = ['situation', 'mission', 'execution', 'sustainment', 'command'].map((name) => [
      name,
      words(600),
    ])
    const delegations = ['cto', 'cfo'].map((officer) => ({ officer, objective: words(400) }))
    return { ...Object.fromEntries(paragraphs), delegations }
  },
  debate: async ({ folder }) => ({ argument: ((await import(`${folder}/words.mjs`)) as Words).words(800) }),
  directive: async ({ call, folder }) => {
    const { words } = (await import(`${folder}/words.mjs`)) as Words
    return { sections: call.agent === 'cto' ? [{ domain: 'backend', objective: words(600) }] : [] }
  },
  plan: async ({ task, folder }) => {
    const { words } = (await import(`${folder}/words.mjs`)) as Words
    const taskOf = (id: string): unknown =>
      task(id, {
        brief: words(1200),
        criteria: [words(120), words(120), words(120)],
        checks: [`head -c 1500 ${id}/1.txt`],
      })
    return { tasks: ['a', 'b', 'c', 'd', 'e'].map(taskOf) }
  },
  work: async ({ call, folder, fs, write }) => {
    const code = fs.readFileSync(`${folder}/code.txt`, 'utf8')
    for (const file of [1, 2, 3]) {
      const from = Math.random() * (code.length - 5000)
      write(`${call.task?.id}/${file}.txt`, code.slice(from, from + 5000))
    }
    return { summary: ((await import(`${folder}/words.mjs`)) as Words).words(800) }
  },
  report: async ({ folder }) => ({ summary: ((await import(`${folder}/words.mjs`)) as Words).words(1200) }),
}
