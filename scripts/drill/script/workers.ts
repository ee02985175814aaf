// The workers' turns. The adapter carries out each tool call, and the next turn goes by its result.
import { readFileSync } from 'node:fs'
import path from 'node:path'
import type { MessageStep } from '../../scripted-model/step.ts'
import type { Cli } from '../clis.ts'
import type { Cue } from './cue.ts'
import { DETAIL_CHECK, type ScriptedTask, SKELETON, TASKS } from './tasks.ts'

const APP = path.resolve(import.meta.dirname, '../app')

/** The mistake in the first draft, and the words with which Node's test runner reports it. */
const FLAW = {
  file: 'src/detail.js',
  right: '${escapeHtml(title.synopsis)}',
  wrong: '${title.synopsis}',
  symptom: /did not match the regular expression \/&lt;.*/,
}

export async function workerStep(
  cue: Cue,
  cli: Cli,
  meet: (task: string) => Promise<void>,
): Promise<MessageStep> {
  const id = /^## Task "([^"]+)"/m.exec(cue.prompt)?.[1]
  const task = TASKS.find((candidate) => candidate.id === id)
  if (!task) throw new Error(`The drill has no task "${id}"`)
  const failed = cue.toolResults.find(({ isError }) => isError)
  if (failed) throw new Error(`${failed.name} failed in the task "${id}": ${failed.text}`)

  const [location] = cue.toolResults
  if (!location) return { text: '작업 폴더를 확인합니다.', tools: [cli.shell('pwd')] }
  if (task.id !== SKELETON) await meet(task.id)

  const folder = location.text.split('\n')[0] ?? ''
  const turns = cue.prompt.includes('## Why the task came back')
    ? fixTurns(cue.prompt, folder, cli)
    : draftTurns(task, folder, cli)
  return turnAfter(turns, cue.toolResults.length - 1)
}

function turnAfter([turn, ...later]: MessageStep[], toolsUsed: number): MessageStep {
  if (!turn) throw new Error('The worker has no turn left: its reply was not taken')
  return toolsUsed === 0 ? turn : turnAfter(later, toolsUsed - (turn.tools?.length ?? 0))
}

function draftTurns({ title, files, trial, summary }: ScriptedTask, folder: string, cli: Cli): MessageStep[] {
  const writes = files.map((file) => {
    const final = readFileSync(path.join(APP, file), 'utf8')
    const content = file === FLAW.file ? final.replace(FLAW.right, FLAW.wrong) : final
    return cli.write(path.join(folder, file), content)
  })
  return [
    { text: `${title} 작업을 시작합니다.`, tools: writes },
    { tools: [cli.shell(trial)] },
    { reply: { accept: true, summary } },
  ]
}

/** There is no fix unless the server has handed over what the failing test printed. */
function fixTurns(prompt: string, folder: string, cli: Cli): MessageStep[] {
  const symptom = FLAW.symptom.exec(prompt)?.[0]
  if (!symptom) {
    throw new Error(
      `A task came back for a reason that the drill has no fix for: ${prompt.split('## Why the task came back')[1]}`,
    )
  }
  const file = path.join(folder, FLAW.file)
  return [
    { text: `검사 출력: ${symptom}`, tools: [cli.read(file)] },
    { tools: [cli.edit(file, FLAW.wrong, FLAW.right)] },
    { tools: [cli.shell(DETAIL_CHECK)] },
    {
      reply: {
        accept: true,
        summary: '줄거리의 꺾쇠가 태그로 읽혀 검사에 실패했습니다. 이스케이프해 고쳤습니다.',
      },
    },
  ]
}
