// Imports no zod, because the page's first load includes it.

/** The work cannot go on while a file is held back for one of these. */
export const HELD_REASONS = [
  'secret',
  'copy',
  'from_attachment',
  'large',
  'flood',
  'venv',
  'repository',
  'link',
  'overwrite',
  'unreadable',
  'filter_removed',
  'filter_missing',
  'filter_failed',
] as const

/** How long the files that no commit holds are kept after their worktree is gone. */
export const LEFT_OUT_DAYS = 30

/** Work that the worker did and that the commit lacks. */
export function isLeftOut({ reason }: { reason: string }): boolean {
  return ['ignored', 'output', 'submodule', ...HELD_REASONS].includes(reason)
}
