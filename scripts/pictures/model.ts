// The scripted model behind the tutorial and the pictures. The real Claude Code carries out its tool calls.
import path from 'node:path'
import type { Language } from '../../server/src/domain/runs/run.ts'
import { CLIS } from '../drill/clis.ts'
import { type Cue, readCue } from '../drill/script/cue.ts'
import { type ScriptedModel, startScriptedModel } from '../scripted-model/server.ts'
import type { MessageStep } from '../scripted-model/step.ts'
import { BINARY_UNITS, type Chapter, SPACES } from './story.ts'

const { claude } = CLIS

export function startStoryModel(language: Language): Promise<ScriptedModel> {
  return startScriptedModel((request) => {
    // A later prompt may recall the first order, but no earlier one knows of the second.
    const isSecond = [SPACES.order, SPACES.title].some((words) => request.raw.includes(words[language]))
    return stepFor(readCue(request), isSecond ? SPACES : BINARY_UNITS, language)
  })
}

function stepFor(cue: Cue, chapter: Chapter, language: Language): MessageStep {
  const title = chapter.title[language]
  switch (cue.kind) {
    case 'intake':
      return { reply: { title, route: 'direct', sil: 2, text: chapter.taken[language], domain: 'backend' } }
    case 'plan': {
      const { id, brief, check, criterion } = chapter
      const task = { id, title, brief: brief[language], size: 'S', needs: [], checks: [check] }
      const tasks = [{ ...task, criteria: [criterion[language]] }]
      return { reply: { accept: true, reason: '', tasks, requirements: [{ text: title, check }] } }
    }
    case 'work':
      return workStep(cue, chapter, language)
    case 'evaluate':
      return { reply: { pass: true, findings: [] } }
    case 'report':
      return { reply: { summary: chapter.summary[language] } }
    default:
      throw new Error(`The story has no line for a call of the kind "${cue.kind}"`)
  }
}

function workStep({ toolResults }: Cue, chapter: Chapter, language: Language): MessageStep {
  const failed = toolResults.find(({ isError }) => isError)
  if (failed) throw new Error(`${failed.name} failed: ${failed.text}`)
  const [location] = toolResults
  if (!location) return { tools: [claude.shell('pwd')] }

  const within = (file: string): string => path.join(location.text.split('\n')[0] ?? '', file)
  const files = new Set(chapter.edits.map(({ file }) => within(file)))
  switch (toolResults.at(-1)?.name) {
    case 'Bash':
      return { tools: [...files].map((file) => claude.read(file)) }
    case 'Read':
      return { tools: chapter.edits.map(({ file, from, to }) => claude.edit(within(file), from, to)) }
    default:
      return { reply: { accept: true, summary: chapter.summary[language], commit_message: chapter.commit } }
  }
}
