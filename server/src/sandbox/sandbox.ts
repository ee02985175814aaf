// Runs shell commands inside the operating system's sandbox.
import { mkdirSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import type { Confinement } from '../domain/confinement.ts'
import type { Variables } from '../domain/environment.ts'
import { shellWords } from '../domain/text/shell-words.ts'
import { writeWholeSync } from '../system/write-whole.ts'
import type { Isolation, Layout } from './contract.ts'
import { makePrivateFolder, removeAbandonedFolders, removePrivateFolder, tempIn } from './folder.ts'
import { createConnections } from './connections.ts'
import { installedInCheckout } from './editable.ts'
import { resolved } from '../system/paths.ts'
import { reachOf } from './reach.ts'
import { userNetwork } from './registries.ts'
import { prepareTrust } from './trust.ts'
import { viewOf } from './view.ts'

export interface SandboxOptions {
  cwd: string
  /** The worktree, where `cwd` is a folder in it. All of it may be written. */
  root?: string | undefined
  /** The environment that the commands will be started with. All of it can be read inside. */
  env: Variables
  confinement: Confinement
}

export interface Sandbox {
  /** `spawn(program, [...args, command], { cwd, env })` runs a Bash command inside, or fails. */
  program: string
  args: string[]
  /** Looks again for what must be hidden. Call it before each command after the first. */
  refresh(): void
  /** Cuts the connections and deletes the temporary folder. Ending the commands is the caller's job. */
  close(): Promise<void>
}

/** The opening process carries the sandbox's connections, so it must live as long as the commands. */
export async function openSandbox({ cwd, root = cwd, env, confinement }: SandboxOptions): Promise<Sandbox> {
  const isolate = await loadIsolate()
  const network = userNetwork(env)
  const reach = reachOf(confinement, network)
  await using undo = new AsyncDisposableStack()
  undo.defer(removeAbandonedFolders)
  const folder = undo.adopt(makePrivateFolder(), removePrivateFolder)
  const temp = tempIn(folder)
  const script = path.join(folder, 'enter')
  const npmrc = path.join(folder, 'npmrc')

  for (const made of [temp, ...confinement.writable]) mkdirSync(made, { recursive: true })
  writeFileSync(npmrc, network.npmrc)
  const { proxyKey } = confinement
  const trust = proxyKey ? await prepareTrust(proxyKey, folder, env, network.certificates) : null
  const connections = undo.adopt(createConnections(reach, trust), (open) => open.close())
  const inCheckout =
    cwd !== root && env.ECHELON_CHECKOUT && path.join(env.ECHELON_CHECKOUT, path.relative(root, cwd))
  const approved = [...(confinement.approved ?? []), ...(inCheckout ? installedInCheckout(inCheckout) : [])]
  const view = viewOf(root, env, { ...confinement, approved, readable: [folder, ...confinement.readable] })
  const copies = view.settings.map(({ original, text, variable }, index) => {
    const file = path.join(folder, `${index}-${path.basename(original)}`)
    writeFileSync(file, text)
    return { original, file, variable }
  })
  // An agent's file tools run outside and trust `cwd`, so a link in its place would lead them out of the worktree.
  const steps = path.relative(root, cwd).split(path.sep).filter(Boolean)
  const fixed = steps.map((_, depth) => path.join(resolved(root), ...steps.slice(0, depth + 1)))
  const isolation = await isolate({
    env,
    cwd: resolved(root),
    fixed,
    folder,
    temp,
    view,
    copies,
    reach,
    connections,
  })
  const variables = Object.entries({
    ...trust?.variables,
    ...sandboxVariables(isolation, { ...env, ...trust?.variables }),
    ...isolation.variables,
    NPM_CONFIG_USERCONFIG: npmrc,
  })
  const exported = shellWords(variables.map(([name, value]) => `${name}=${value}`))
  const refresh = (): void =>
    writeWholeSync(script, `export ${exported}\nexec ${shellWords(isolation.argv())} "$1"\n`, {
      flush: false,
    })
  refresh()
  const opened = undo.move()
  return { program: '/bin/sh', args: [script], refresh, close: () => opened.disposeAsync() }
}

async function loadIsolate(): Promise<(layout: Layout) => Promise<Isolation>> {
  if (process.platform === 'linux') return (await import('./bubblewrap.ts')).isolate
  if (process.platform === 'darwin') return (await import('./seatbelt.ts')).isolate
  throw new Error(`there is none for ${process.platform}`)
}

/** Points a command's tools at the sandbox's proxy and temporary folder. */
function sandboxVariables({ proxyPort, temp, javaOptions = [] }: Isolation, env: Variables): Variables {
  const proxy = `http://127.0.0.1:${proxyPort}`
  const direct = 'localhost,127.0.0.1,::1,0.0.0.0'
  const lower = { http_proxy: proxy, https_proxy: proxy, all_proxy: proxy, no_proxy: direct }
  // Java reads none of the usual variables.
  const java = ['http', 'https'].map(
    (kind) => `-D${kind}.proxyHost=127.0.0.1 -D${kind}.proxyPort=${proxyPort}`,
  )
  // Maven has no variable for its cache, and cannot write to ~/.m2.
  if (env.XDG_CACHE_HOME) java.push(`-Dmaven.repo.local="${env.XDG_CACHE_HOME}/maven"`)
  return {
    ...lower,
    ...Object.fromEntries(Object.entries(lower).map(([name, value]) => [name.toUpperCase(), value])),
    YARN_HTTP_PROXY: proxy,
    YARN_HTTPS_PROXY: proxy,
    NODE_USE_ENV_PROXY: '1',
    JAVA_TOOL_OPTIONS: [env.JAVA_TOOL_OPTIONS ?? [], ...java, ...javaOptions, `-Djava.io.tmpdir=${temp}`]
      .flat()
      .join(' '),
    TMPDIR: temp,
  }
}
