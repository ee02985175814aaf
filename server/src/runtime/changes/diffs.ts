// Copies what a run changed into rows, because the page may be far from the repository.
import { storable } from '../../domain/clean.ts'
import type { StoredPatch } from '../../domain/review/comparison.ts'
import { STORED_DIFF } from '../../domain/review/limits.ts'
import { MASK } from '../../guards/secrets.ts'
import { fairShare } from '../../prompts/parts/layout.ts'
import type { Range } from '../../workspace/changes/contract.ts'
import type { Repository } from '../../workspace/contract.ts'
import type { Core } from '../context.ts'

/** More is read than is stored, in any script, so that a secret is masked before it is cut. */
const BYTES_READ = 4 * STORED_DIFF.perFile

export async function diffRows(
  { redact }: Core,
  repository: Repository,
  { base, head }: Range,
): Promise<StoredPatch[]> {
  const all = await repository.diff(base, head, { renames: true, mostPerFile: BYTES_READ })
  const files = all.slice(0, STORED_DIFF.files).map((file) => ({ ...file, patch: redact(file.patch) }))
  const share = Math.min(
    STORED_DIFF.perFile,
    fairShare(
      files.map(({ patch }) => patch),
      STORED_DIFF.whole,
    ),
  )
  return files.map(({ path, patch, cut = false }) => ({
    path: storable(path),
    patch: storable(patch.slice(0, share)),
    truncated: cut || patch.length > share,
  }))
}

/** Whether these rows are git's own bytes: nothing cut, masked, binary or in another encoding than UTF-8. */
export function isWholeCopy(rows: StoredPatch[]): boolean {
  const isAltered = ({ patch, truncated }: StoredPatch): boolean =>
    truncated || patch.includes(MASK) || /\uFFFD|^Binary files /m.test(patch)
  return rows.length < STORED_DIFF.files && !rows.some(isAltered)
}
