// What the name of a file or a command says about an install.

/** Package managers read these, and look for them where they are absent. */
const MANIFESTS = [
  /^(package|deno|composer|lerna)\.jsonc?$|^(pnpm-workspace|pubspec|environment)\.ya?ml$|^binding\.gyp$/,
  /^\.(npmrc|yarnrc|yarnrc\.yml|pnpmfile\.cjs|gitattributes)$|^(bunfig|pyproject|uv|poetry|pixi|Cargo)\.toml$/,
  /^setup\.(py|cfg)$|^(Pipfile|Gemfile|Podfile|MANIFEST\.in|go\.mod|mix\.exs)$|\.(gemspec|patch)$/,
  /(requirements|constraints).*\.(txt|in)$/,
]
const LOCKS = /[.-]lock(\.json|\.yaml|b|file)?$|^(npm-shrinkwrap\.json|go\.sum)$/

/** An install reads these for a package's metadata. */
const DESCRIPTIONS = /^(README|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CHANGE(S|LOG)|HISTORY)\b|^\.gitignore$/i

/** Tools find these by themselves. A new `__init__.py` makes a package, which an editable install must be told of. */
const FOUND_UNASKED = /^\.|\.config\.\w+$|^([tj]sconfig.*\.json|(GNU)?[Mm]akefile|__init__\.py)$/

const INSTALLED =
  /(^|\/)((node_modules|bower_components|vendor|Pods|__pycache__|\.(yarn|husky|bundle|dart_tool)|[^/]+\.egg-info)\/|\.pnp\.[\w.]+$|_?version\.py$)/

/** What these do lies outside the checkout, so no copy can stand in for them. */
const ACTS_ELSEWHERE = [
  /(?<=(^|[;&|('"`]|\b(sudo|exec|if|then|do|else) )\s*)(docker(-compose)?|podman|psql|mysql|mongosh|redis-cli|createdb|dropdb|conda|mamba)(?=[\s'"])/m,
  /(?<=^|[\s:])(migrat(e|ions?)|seed|alembic|db[: ](?!generate\b)\w+)(?=$|[\s:;&])/m,
  /\bgit +(submodule|lfs|fetch|pull|clone|checkout|archive|show|cat-file)\b/,
]
/** The packages that an install names are not being run. */
const PACKAGES = /\b(install|add)( +[\w@.=<>,/[\]-]+)+/g
const REMARKS = /(^|\s)(#|\/\/ ).*|\b(echo|printf) +("[^"$`]*"|'[^']*'|[\w .,:!-]+)/gm

const nameOf = (file: string): string => file.split('/').findLast(Boolean) ?? ''

export const isLock = (file: string): boolean => LOCKS.test(nameOf(file))
export const isDescription = (file: string): boolean =>
  DESCRIPTIONS.test(nameOf(file)) && !/\.([cm]?[jt]sx?|py)$/.test(file)
export const isFoundUnasked = (file: string): boolean => FOUND_UNASKED.test(nameOf(file))
export const isInstalled = (entry: string): boolean => INSTALLED.test(entry) || isManifest(entry)

/** The words by which a script acts outside the checkout, if it does. */
export function actionElsewhere(script: string): string | undefined {
  const code = script.replaceAll(REMARKS, '').replaceAll(PACKAGES, '')
  return ACTS_ELSEWHERE.map((rule) => rule.exec(code)?.[0]).find(Boolean)
}

export function isManifest(file: string): boolean {
  const name = nameOf(file)
  return (
    isLock(file) || MANIFESTS.some((rule) => rule.test(name)) || /(^|\/)requirements\/.*\.txt$/.test(file)
  )
}

export function wordsOf(text: string): string[] {
  return text.split(/[\s"'`/\\,;:=()[\]{}<>|&$*]+/).filter(Boolean)
}

/** By its name, or as an import names it. */
export function isNamedIn(words: Set<string>, entry: string): boolean {
  return words.has(nameOf(entry)) || words.has(nameOf(entry).replace(/\.\w+$/, ''))
}
