// Making a database is most of a first start, so a test's company is given a copy of one that was made once.
import { appendFileSync, chmodSync, existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs'
import path from 'node:path'
import { execa } from 'execa'
import { inject } from 'vitest'
import type { Stack } from '../../scripts/rig/stack.ts'
import { homeAt } from '../../server/src/config/home.ts'
import { freePort } from '../../server/src/system/ports.ts'
import { openCluster } from '../../server/src/supabase/embedded/cluster.ts'
import { createKeys, readKeys, writeKeys } from '../../server/src/supabase/keys.ts'
import { scratchFolder } from './scratch.ts'

/** Gives a home that was never started a migrated database with its chairman, under secrets of its own. */
export async function copyDatabaseInto(root: string): Promise<void> {
  const [from, to] = [homeAt(await template()), homeAt(root)]
  const keys = { ...createKeys(await freePort()), chairman: readKeys(from)!.chairman }
  const { password } = new URL(keys.dbUrl)
  mkdirSync(root, { recursive: true, mode: 0o711 })
  await execa('cp', ['-a', from.database, to.database])
  const { bin, data, owner } = await openCluster(to, password)
  await execa(path.join(bin, 'postgres'), ['--single', '-F', '-D', data, 'postgres'], {
    ...owner,
    cwd: '/',
    input: `alter role postgres password '${password}'\n`,
  })
  writeKeys(to, keys)
}

/** A Supabase apart from any server, in a folder of the test's. */
export async function startCopiedStack(): Promise<Stack> {
  const folder = scratchFolder()
  await copyDatabaseInto(path.join(folder, 'stack'))
  const { startStack } = await import('../../scripts/rig/stack.ts')
  return startStack(folder)
}

/** Made beside its place and renamed, so that two workers may race. */
async function template(): Promise<string> {
  const folder = path.join(inject('sharedFolder'), 'template')
  if (!existsSync(folder)) {
    const { startStack } = await import('../../scripts/rig/stack.ts')
    const draft = mkdtempSync(`${folder}-`)
    chmodSync(draft, 0o755)
    {
      await using stack = await startStack(draft)
      // They are two fifths of the files to copy, and no test creates a database.
      for (const name of ['template0', 'template1']) {
        await stack.database.query(`alter database ${name} is_template false`)
        await stack.database.query(`drop database ${name}`)
      }
    }
    // Tests kill processes but never the machine, so a write need not reach the disk.
    appendFileSync(path.join(homeAt(`${draft}/stack`).database, 'data/postgresql.auto.conf'), 'fsync = off\n')
    if (!existsSync(folder)) renameSync(path.join(draft, 'stack'), folder)
  }
  return folder
}
