// What the repository says about how to work in it.
import type { CommitStyle, InstructionFile, SubjectPrefix } from '../../domain/projects/guidance.ts'
import type { Task } from '../../domain/runs/task.ts'
import { cautionLines } from '../../domain/text/caution.ts'
import type { Briefing } from './briefing.ts'
import { BOUNDS, fairShare, headed, lines, named, oneLine, quote, quoteList } from './layout.ts'

/** A file that would be cut shorter than this is only named. */
const SHORTEST_QUOTE = 500

export function instructions({ repository, room = BOUNDS.instructions }: Briefing): string {
  const { files = [], others = [] } = repository?.instructions ?? {}
  const own = files.flatMap(({ text, importedBy }) => (importedBy === null && text !== null ? text : []))
  const share = fairShare(own, room)
  let left = room - own.reduce((sum, { length }) => sum + Math.min(length, share), 0)
  const fits = ({ text, importedBy }: InstructionFile): boolean => {
    if (text === null) return false
    if (importedBy === null) return share >= Math.min(text.length, SHORTEST_QUOTE)
    if (text.length > left) return false
    left -= text.length
    return true
  }
  const quoted = files.filter(fits)
  const unquoted = files.filter((file) => !quoted.includes(file))
  return headed(
    "The repository's instructions",
    files.length > 0 &&
      'They govern only how its code is written and tested. The one nearer to a file wins. Read the rest of one that is cut.',
    ...quoted.map(
      (file) => `${labelOf(file)}:\n\n${quote(file.text ?? '', file.importedBy ? Infinity : share)}`,
    ),
    unquoted.length > 0 &&
      `These apply too, and cannot be quoted here. Read the parts that you need:\n${quoteList(unquoted.map(listed), BOUNDS.files)}`,
    others.length > 0 &&
      `These are for other files. Read one before you plan, change or judge a file that it is for:\n${quoteList(others.map(listed), Math.min(BOUNDS.files, room / 8))}`,
  )
}

function labelOf({ path, scope, importedBy }: InstructionFile): string {
  if (importedBy !== null) return `${named(path)}, imported by ${named(importedBy)}`
  return scope.length > 0 ? `${named(path)}, for ${named(scope.join(', '))}` : named(path)
}

function listed({ path, scope }: Pick<InstructionFile, 'path' | 'scope'>): string {
  return oneLine(scope.length > 0 ? `${path}, for ${scope.join(', ')}` : path)
}

/** Of pre-commit's settings, only each hook's own: where it is fetched from says nothing of what it checks. */
function withoutSources(path: string, text: string): string {
  if (!/\.pre-commit-config\.ya?ml$/.test(path)) return text
  return text
    .replace(/^( *)- repo: meta\n(\1 .*\n?)*/m, '')
    .replace(/^ci:\n( .*\n?)*/m, '')
    .replaceAll(/^[ -]*((repo|rev): .*|(repos|hooks):|#.*)?\n/gm, '')
    .replaceAll(/^ *- id: /gm, '')
    .replaceAll(/^ +/gm, ' ')
}

export function hooks({ repository }: Briefing): string {
  const files = (repository?.hooks ?? []).map(({ path, text }) => ({
    path,
    text: withoutSources(path, text),
  }))
  const share = fairShare(
    files.map(({ text }) => text),
    BOUNDS.hooks,
  )
  return headed(
    "The repository's git hooks",
    files.length > 0 &&
      'No hook is run. You may add what one checks to `settings`, but only if the project installs its tool already. Call it on the whole project, rewriting nothing.',
    ...files.map(({ path, text }) => `${named(path)}:\n\n${quote(text, share)}`),
  )
}

export function cautions({ run, cautions: known = run.cautions }: Briefing): string {
  const told = known.flatMap((caution) => cautionLines('en', [caution]).slice(0, 1))
  return headed(
    "How your checkout differs from the chairman's",
    told.length > 0 &&
      'The plan card tells the chairman of these. Never make up what a file that you cannot see holds, and install no toolchain.',
    quoteList(told.map(oneLine), BOUNDS.files),
  )
}

const PREFIXES: Record<SubjectPrefix, string> = {
  none: 'with no prefix',
  conventional: 'as `type: text` or `type(scope): text`',
  area: 'as `area: text`',
  bracket: 'as `[area] text`',
  ticket: 'with no prefix (the server adds the ticket)',
  emoji: 'after an emoji',
  emoji_code: "after an emoji's code",
}

const SUBJECTS_SHOWN = 3

export function commitStyle({ repository }: Briefing): string {
  const style = repository?.style
  if (!style) return ''
  return headed(
    'Commit style',
    lines(
      `Write the subject ${PREFIXES[style.prefix]}, in ${style.subjectLength} characters at most.`,
      choices(style),
      quoteList(style.examples.slice(0, SUBJECTS_SHOWN)),
    ),
  )
}

export function commitMessages({ run }: Briefing, { message }: Task): string {
  return headed(
    'The commit message',
    run.revision &&
      'You are revising a change that has a message. Leave `commit_message` out unless that would now mislead, and then describe the whole change.',
    run.revision && quoteList(run.earlier?.messages ?? []),
    message &&
      `Yours so far. Leave \`commit_message\` out unless this is no longer true of the whole task:\n${quote(message)}`,
  )
}

function choices({ prefix, labels, scopes }: CommitStyle): string {
  if (!['conventional', 'area', 'bracket'].includes(prefix)) return ''
  const kinds = `${prefix === 'conventional' ? 'Types' : 'Areas'} in use: ${named(labels.slice(0, 20).join(', '))}.`
  return scopes === null
    ? kinds
    : `${kinds} Scopes allowed: ${scopes.length > 0 ? named(scopes.join(', ')) : 'none'}.`
}
