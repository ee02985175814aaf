// What a check's result depends on, beside its tree.
import { type CheckResult, leftNoFiles } from '../domain/runs/check.ts'
import { startsOf, type Tree } from './named.ts'

export interface Dependencies {
  /** The command lines that it starts, and the names of their programs. */
  lines: string[]
  programs: string[]
  /** It may come out differently on another commit with the same files. */
  readsHistory: boolean
  readsCoverage: boolean
  /** It may write where nobody looks: deep among the dependencies, or outside the checkout. */
  prepares: boolean
}

/** With `%T`, git prints the tree. */
const HISTORY = [
  /^git (-\S+ (\S+ )?)*(log|show|shortlog|describe|rev-list|merge-base|blame|tag|cherry)\b(?!.*%T)/,
  /^git (-\S+ (\S+ )?)*diff\b.*( (main|master|trunk|develop)\b|origin\/|HEAD[~^]|\w\.\.)/,
  /\b(commitlint|gitlint|gitleaks|commitizen|semantic-release|changeset status|diff-cover|affected)(?![\w./-])/,
  / --(changed(Since)?|onlyChanged|lastCommit|since|from-ref|new-from-rev|new-from-merge-base)\b|\[(HEAD|origin\/|main|master)/,
]

const PREPARES = /\b(install|rebuild|generate|codegen|develop|migrate|seed|npm ci|uv sync)(?![\w./-])/

const COVERAGE = /cov|nyc|c8|istanbul/i

/** Through package scripts, make targets and test scripts. */
export function dependenciesOf(command: string, tree: Tree): Dependencies {
  const starts = startsOf(command, tree)
  const lines = starts.map(({ line }) => line.join(' '))
  const [first = ''] = command.trim().split(/\s/)
  return {
    lines,
    programs: [...new Set([first, ...starts.flatMap(({ line }) => line.slice(0, 1))])],
    readsHistory: lines.some((line) => HISTORY.some((pattern) => pattern.test(line))),
    readsCoverage: [command, ...lines].some((line) => COVERAGE.test(line)),
    prepares: [command, ...lines].some((line) => PREPARES.test(line)),
  }
}

/** Whether a later check may use what this one left. Where nobody looked, it may. */
export function mayUse({ readsCoverage }: Dependencies, earlier: Pick<CheckResult, 'left'>): boolean {
  return earlier.left === 'coverage' ? readsCoverage : !leftNoFiles(earlier)
}
