// The public repositories on which waiting is measured, and the line that a scripted worker adds to each.
import type { PublicCommit } from '../../rig/public-clone.ts'

export interface Subject extends PublicCommit {
  setup: string
  suite: string
  /** The main module, and the file that declares the dependencies. */
  source: string
  manifest: string
  /** A line that defines `name`, and a check that fails without it. */
  line(name: string): string
  check(name: string): string
}

export const SUBJECTS: Subject[] = [
  {
    name: 'visionmedia/bytes.js',
    commit: '9ddc13b',
    setup: 'npm install --no-package-lock',
    suite: 'npm test',
    source: 'index.js',
    manifest: 'package.json',
    line: (name) => `module.exports.${name} = true;`,
    check: (name) => `node -e "process.exit(require('./').${name} ? 0 : 1)"`,
  },
  {
    name: 'tkem/cachetools',
    commit: '28d4506',
    setup: 'python3 -m venv .venv && .venv/bin/pip install -e . pytest',
    suite: '.venv/bin/python -m pytest',
    source: 'src/cachetools/__init__.py',
    manifest: 'pyproject.toml',
    line: (name) => `${name} = True`,
    check: (name) => `.venv/bin/python -c "import cachetools; assert hasattr(cachetools, '${name}')"`,
  },
]
