// What git says of commits that are named by their ids never changes, and one task's steps ask the same many times.
import type { GitContext } from '../git/git.ts'

/** Briefly, since a prune or a deeper fetch does change the mirror, and an idle server should hold nothing. */
const KEPT = { ms: 10_000, answers: 500, characters: 1_000_000 }

const answers = new Map<string, Promise<unknown>>()

/** `question` tells this reading from any other of the same commits. Callers must not alter the answer. */
export function remembered<Answer extends string | Map<string, string | null>>(
  { cwd }: GitContext,
  commits: string[],
  question: string,
  read: () => Promise<Answer>,
): Promise<Answer> {
  if (!commits.every((commit) => /^[\da-f]{40}$/.test(commit))) return read()
  const key = [cwd, ...commits, question].join('\0')
  const known = answers.get(key)
  if (known) return known as Promise<Answer>
  const answer = read()
  if (answers.size >= KEPT.answers) return answer
  const forget = (): unknown => answers.delete(key)
  answers.set(key, answer)
  answer.then((value) => setTimeout(forget, sizeOf(value) > KEPT.characters ? 0 : KEPT.ms).unref(), forget)
  return answer
}

/** One answer for each commit. Those that are not known are read together. */
export function rememberedEach(
  context: GitContext,
  commits: string[],
  question: string,
  read: (commits: string[]) => Promise<string[]>,
): Promise<string[]> {
  const unread: string[] = []
  const reading = Promise.resolve().then(() => (unread.length > 0 ? read(unread) : []))
  const answerTo = (commit: string): Promise<string> => {
    if (!unread.includes(commit)) unread.push(commit)
    return reading.then((all) => all[unread.indexOf(commit)] ?? '')
  }
  return Promise.all(commits.map((commit) => remembered(context, [commit], question, () => answerTo(commit))))
}

function sizeOf(answer: string | Map<string, string | null>): number {
  return typeof answer === 'string'
    ? answer.length
    : answer.values().reduce((sum, text) => sum + (text?.length ?? 0), 0)
}
