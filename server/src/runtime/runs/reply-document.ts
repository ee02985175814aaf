// A worker that may not edit files works in a throwaway checkout, and the server saves its reply as the task's document.
import { mkdir, rm, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { Problem } from '../../domain/problem.ts'
import type { Reply } from '../../domain/runs/replies.ts'
import type { Run } from '../../domain/runs/run.ts'
import type { Task } from '../../domain/runs/task.ts'
import { replyPath } from '../../pipeline/tasks/documents.ts'
import { isWithin, resolved } from '../../system/paths.ts'
import type { Repository } from '../../workspace/contract.ts'
import { openTaskWorktree } from '../projects/folders.ts'

const SUMMARY_CHARACTERS = 1000

/** Returns the reply with only the document's beginning as its summary. */
export async function saveReply(
  repository: Repository,
  run: Run,
  task: Task,
  reply: Reply<'work'>,
): Promise<Reply<'work'>> {
  const root = resolved((await openTaskWorktree(repository, run, task)).path)
  const text = reply.summary.trim()
  if (!reply.accept || !text) return reply
  const name = replyPath(run, task)
  const folder = resolved(path.dirname(path.join(root, name)))
  // The repository may hold links, and the plan may name any path.
  if (!isWithin(folder, root) || path.relative(root, folder).toLowerCase().split(path.sep).includes('.git'))
    throw new Problem(`${name} is outside the project's files. Have the task planned with another path.`)
  const file = path.join(folder, path.basename(name))
  await mkdir(folder, { recursive: true })
  await rm(file, { force: true })
  await writeFile(file, `${text}\n`, { flag: 'wx' })
  const isCut = text.length > SUMMARY_CHARACTERS
  return {
    ...reply,
    summary: isCut ? `${text.slice(0, SUMMARY_CHARACTERS).toWellFormed()}… (${name})` : text,
  }
}
