// A public repository at a fixed commit, for a benchmark to work on.
import path from 'node:path'
import { Option } from 'commander'
import { execa } from 'execa'

export interface PublicCommit {
  /** On GitHub. */
  name: string
  commit: string
}

export class NoClone extends Error {}

export const cloneOption = (): Option =>
  new Option('--clone <folders...>', 'clones of the repositories, to use in place of GitHub').default(
    [],
    'none',
  )

/** From one of `clones` that holds the commit, or else from GitHub. Its branch is `main`, and it has no remote. */
export async function cloneInto(
  folder: string,
  { name, commit }: PublicCommit,
  clones: string[],
): Promise<void> {
  const holds = async (clone: string): Promise<boolean> =>
    !(await execa('git', ['-C', clone, 'cat-file', '-e', commit], { reject: false })).failed
  const held = clones[(await Promise.all(clones.map(holds))).indexOf(true)]
  const source = held ? path.resolve(held) : `https://github.com/${name}`
  await execa('git', ['clone', '--quiet', '--no-checkout', source, folder]).catch((cause: unknown) => {
    throw new NoClone(`${source} could not be cloned. Give a clone of it with --clone FOLDER.`, { cause })
  })
  await execa('git', ['-C', folder, 'checkout', '--quiet', '-B', 'main', commit])
  await execa('git', ['-C', folder, 'remote', 'remove', 'origin'])
}
