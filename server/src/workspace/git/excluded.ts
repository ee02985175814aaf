// What stays out of commits although no .gitignore names it. Tracked files are never left out.

/** A repository's own .gitignore outranks these, so `!node_modules` brings one back. */
export const DEPENDENCY_PATTERNS = [
  'node_modules',
  'bower_components/',
  '.pnpm-store/',
  '**/.yarn/cache/',
  '.venv/',
  '__pycache__/',
  '*.egg-info/',
  '.pytest_cache/',
  '.mypy_cache/',
  '.ruff_cache/',
  '.tox/',
  '.gradle/',
  '.dart_tool/',
  '.DS_Store',
]

/** Some repositories commit these on purpose, so they apply only where there is no .gitignore. */
export const LIKELY_DEPENDENCY_PATTERNS = ['venv/', 'Pods/', '/target/', '/.build/', '/vendor/bundle/']

const PLACEHOLDER =
  /(^|\/)\.((bashrc|bash_profile|zshrc|zprofile|profile|gitconfig|gitmodules|ripgreprc|mcp\.json|vscode|idea)$|(claude|codex)($|\/))/

/** A sandbox guards these paths by mounting over them, which leaves empty files behind. */
export function isPlaceholder(file: string, size: number): boolean {
  return size === 0 && PLACEHOLDER.test(file)
}
