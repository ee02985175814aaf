// The versions that PATH offers. Only the programs named here are asked, never one that a repository names.
import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import type { Variables } from '../../domain/environment.ts'
import { resolved } from '../../system/paths.ts'
import { absolutePath } from '../../sandbox/programs.ts'
import { runProgram } from '../../system/run-program.ts'
import { plainVersion } from './match.ts'

interface Tool {
  /** The names that start it. A PATH is searched for the first. */
  names: string[]
  /** Programs that come with it. */
  beside: string[]
  /** They make it print its version, and if it can, its own path on the last line. */
  args: string[]
}

const PYTHON_FACTS = 'import platform,sys;print(platform.python_version());print(sys.executable)'

export const TOOLS = new Map<string, Tool>(
  Object.entries({
    node: {
      names: ['node'],
      beside: ['npm', 'npx', 'corepack'],
      args: ['-p', 'process.version+"\\n"+process.execPath'],
    },
    python: { names: ['python3', 'python'], beside: [], args: ['-c', PYTHON_FACTS] },
    ruby: { names: ['ruby'], beside: ['gem', 'bundle'], args: ['-e', 'puts RUBY_VERSION, RbConfig.ruby'] },
    go: { names: ['go'], beside: ['gofmt'], args: ['version'] },
    java: { names: ['java'], beside: ['javac'], args: ['-version'] },
    deno: { names: ['deno'], beside: [], args: ['--version'] },
    bun: { names: ['bun'], beside: ['bunx'], args: ['--version'] },
    uv: { names: ['uv'], beside: ['uvx'], args: ['--version'] },
    poetry: { names: ['poetry'], beside: [], args: ['--version'] },
    pnpm: { names: ['pnpm'], beside: [], args: ['--version'] },
    yarn: { names: ['yarn'], beside: [], args: ['--version'] },
    rust: { names: ['rustc'], beside: ['cargo'], args: ['--version'] },
  }),
)

/** A question about a version must download none. */
const OFFLINE = { COREPACK_ENABLE_NETWORK: '0', MISE_AUTO_INSTALL: '0', RUSTUP_AUTO_INSTALL: '0' }
const TIMEOUT_MS = 10_000

/** What a shim leads to changes while the shim stays the same. */
const ANSWER_LIFE_MS = 60_000

export interface Program {
  version: string
  /** Past any shim, where it can say. */
  file: string
  /** It was reached through a version manager, which would choose again in a worktree. */
  isShimmed: boolean
}

const answers = new Map<string, { until: number; program: Promise<Program | null> }>()

/** What the tool's name starts, outside any repository. */
export async function usualProgram(tool: string, env: Variables): Promise<Program | null> {
  const [file] = (TOOLS.get(tool)?.names ?? []).flatMap((name) => filesNamed(name, env))
  return file ? ask(file, argsOf(tool), env) : null
}

/** Those further along PATH, and those with the version in their name, such as `python3.11`. */
export async function otherPrograms(tool: string, pinned: string, env: Variables): Promise<Program[]> {
  const names = TOOLS.get(tool)?.names ?? []
  const [minor, major] = /^(\d+)(?:\.\d+)?/.exec(plainVersion(pinned)) ?? []
  const numbered = names.length > 0 && minor ? [minor, major].map((number) => `${tool}${number}`) : []
  const files = [...new Set([...numbered, ...names])].flatMap((name) => filesNamed(name, env))
  const distinct = new Map(files.toReversed().map((file) => [resolved(file), file]))
  const programs = await Promise.all(
    [...distinct.values()].toReversed().map((file) => ask(file, argsOf(tool), env)),
  )
  return programs.filter((program) => program !== null)
}

/** Null for a program that is missing, or does not start. */
export async function versionOnPath(name: string, args: string[], env: Variables): Promise<string | null> {
  const [file] = filesNamed(name, env)
  return (file && (await ask(file, args, env))?.version) || null
}

const argsOf = (tool: string): string[] => TOOLS.get(tool)?.args ?? []

function filesNamed(name: string, env: Variables): string[] {
  const folders = absolutePath(env).split(path.delimiter).filter(Boolean)
  return folders.map((folder) => path.join(folder, name)).filter((file) => existsSync(file))
}

function ask(file: string, args: string[], env: Variables): Promise<Program | null> {
  const key = [file, statSync(file).mtimeMs, env.HOME, ...args].join('\0')
  const kept = answers.get(key)
  if (kept && kept.until > Date.now()) return kept.program
  const program = versionOf(file, args, env).catch(() => null)
  answers.set(key, { until: Date.now() + ANSWER_LIFE_MS, program })
  return program
}

async function versionOf(file: string, args: string[], env: Variables): Promise<Program | null> {
  const options = { cwd: '/', env: { ...env, ...OFFLINE, PATH: absolutePath(env) }, timeoutMs: TIMEOUT_MS }
  const { code, stdout, stderr } = await runProgram(file, args, options)
  const lines = (stdout.toString().trim() || stderr).split('\n')
  const version = /\d+(\.\d+)+((a|b|rc)\d+)?|(?<=")\d+(?=")/.exec(lines.join(' '))?.[0]
  if (code !== 0 || !version) return null
  const own = lines.slice(1).findLast((line) => path.isAbsolute(line) && existsSync(line)) ?? file
  const isShimmed = /\/(shims|\.volta\/bin)$/.test(path.dirname(file)) && own !== file
  return { version, file: isShimmed ? own : file, isShimmed }
}
