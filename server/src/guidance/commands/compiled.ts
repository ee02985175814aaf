// Go, Cargo, Maven and Gradle.
import { shellWords } from '../../domain/text/shell-words.ts'
import { type Check, type Files, has, pathOf, textOf, type Tool } from './tool.ts'

/** Options that write a report, or need another target or toolchain. */
const SPECIAL =
  /^(-(o|c|json|\w*profile|cover\w*|bench\w*|fuzz\w*|exec)|--(target|fix|no-run|manifest-path))(=|$)/

const check = (purpose: Check['purpose'], ...words: string[]): Check => ({
  command: shellWords(words),
  purpose,
})

/**
 * Only a setup command fills the caches that checks start with, so it compiles too.
 * Code that does not compile is for a check to report.
 */
const GO_SETUP = 'go mod download && (go vet ./...; go test -exec true ./... || true)'

export function goTool(files: Files): Tool | null {
  if (!has(files, 'go.mod')) return null
  return {
    setup: GO_SETUP,
    checks: [check('lint', 'go', 'vet', './...'), check('test', 'go', 'test', './...')],
    checkFor(words) {
      const [program, verb] = words
      if (program !== 'go' || !words.includes('./...') || words.some((word) => SPECIAL.test(word)))
        return null
      return verb === 'vet' || verb === 'test' ? check(verb === 'vet' ? 'lint' : 'test', ...words) : null
    },
    sources: [pathOf(files, 'go.mod')],
  }
}

export function cargoTool(files: Files): Tool | null {
  if (!has(files, 'Cargo.toml')) return null
  const all = /^\[workspace\]/m.test(textOf(files, 'Cargo.toml')) ? ['--workspace'] : []
  return {
    setup: has(files, 'Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch',
    checks: [check('test', 'cargo', 'test', ...all)],
    checkFor(words) {
      const [program, verb] = words
      if (program !== 'cargo' || words.some((word) => SPECIAL.test(word))) return null
      if (verb === 'test') return check('test', ...words)
      return verb === 'clippy' || (verb === 'fmt' && words.includes('--check'))
        ? check('lint', ...words)
        : null
    },
    sources: [pathOf(files, 'Cargo.toml')],
  }
}

const JVM = [
  {
    manifests: ['pom.xml'],
    program: 'mvn',
    wrapper: 'mvnw',
    options: ['-B'],
    fetches: (start: string) => `${start} --fail-never dependency:go-offline`,
    goals: ['verify', 'test', 'package'],
  },
  {
    manifests: ['build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts'],
    program: 'gradle',
    wrapper: 'gradlew',
    options: ['--no-daemon'],
    fetches: (start: string) => `(${start} testClasses || true)`,
    goals: ['check', 'test', 'build'],
  },
]

/** A project that has both is built with the first. */
export function jvmTool(files: Files): Tool | null {
  for (const { manifests, program, wrapper, options, fetches, goals } of JVM) {
    const manifest = manifests.find((name) => has(files, name))
    if (!manifest) continue
    const start = [has(files, wrapper) ? `./${wrapper}` : program, ...options]
    const run = (goal: string): Check => check('test', ...start, goal)
    return {
      setup: fetches(shellWords(start)),
      checks: goals.slice(0, 1).map(run),
      checkFor([name, ...args]) {
        const goal = goals.find((each) => args.includes(each))
        const skipsTests = args.some((word) => /^-x$|skip/i.test(word))
        return goal && !skipsTests && (name === program || name === `./${wrapper}`) ? run(goal) : null
      },
      sources: [pathOf(files, manifest)],
    }
  }
  return null
}
