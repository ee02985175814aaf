// Finds secrets that have no shape of their own, by the file that holds them and the name that they are given.
import { isLoopback } from './loopback.ts'
import { URL_PASSWORD } from './secrets.ts'

export const DOTENV = /(^|\/)(\.env(rc|\.[^/]*)?|[^/]+\.env|\.dev\.vars[^/]*|\.flaskenv)$/
/** Committed on purpose, with values that mostly protect nothing. */
export const SHARED_DOTENV = /\.(test|testing|ci|dev|development)$/
export const FIXTURES = /(?<![a-z])(test|spec(?!ial)|fixture|example|sample|mock|e2e)[^/]*\//i
export const STAND_IN = /x{6}|your|example|placeholder|change.?(me|this)|replace|redacted/i
export const PATTERNED = /(.)\1{7}|12345678|abcdefgh/i
export const MADE_UP = /test|fake|dummy|mock|sample|secret|passw|token|^[$%]|[{}<>*]|\.\.\./i

const CREDENTIALS =
  /(^|\/)([._]netrc|\.(npmrc|yarnrc(\.yml)?|pypirc|git-credentials|my\.cnf|s3cfg|boto|dockercfg|terraformrc)|\.?pgpass(\.conf)?|\.docker\/config\.json|\.kube\/config|kubeconfig|\.?(credentials|secrets?)([.\w-]*\.(json|ya?ml|toml|ini|properties))?|[^/]+\.tf(vars|state)[^/]*)$/i
const SETTINGS =
  /\.(json[c5]?|ya?ml|toml|ini|co?nf|cfg|(xc)?config|properties|xml|plist|tf|hcl|service|(ba|z)?sh)$|(^|\/)(\.\w+rc|Dockerfile[^/]*|config)$/i
/** Settings that are written as a program, where only a quoted value is one. */
const SETTINGS_CODE = /(config|settings|secrets|credentials)[^/]*(\/[^/]+)?\.([cm]?[jt]s|py|rb|php|exs)$/i
export const TRANSLATIONS = /(^|\/)(_?locales?|i18n|l10n|lang|translations?|messages)\//i

/** `NAME=value` and `"name": "value"` anywhere in a line, `<name>value`, and a name with a `value` field after it. */
const PAIR =
  /(?<![\w.-])([\w.-]{1,100})(?<=secret|pass\w{0,6}|pwd|token|credentials?|auth|key|key.?(?:base|data))["']?(?:,?\s{1,40}"?value"?)?[ \t]{0,40}(?:=>|[=:>])[ \t]{0,40}(?=(["']?)([^\s"'<]{1,200}))/gi
const PASSWORD_NAME = /(secret|passw(or)?d|passphrase|(^|[_.-])(pass|pwd)|token|(api|secret).?key)$/i
export const PUBLIC_NAME =
  /publi(c|shable)|^vite_|(^|anon|cache|primary|partition|sort|idempotency|project|site|gpg|host|pub).?key$|(page|sync|continuation).?token$/i
/** Where a format gives a secret by its place and not by a name. */
const PLACES: [file: RegExp, secret: RegExp][] = [
  [/netrc$/, /(?<=\bpassword\s{1,40})\S+/g],
  [/pgpass(\.conf)?$/, /(?<=^[^#:\n]{1,255}(?::[^:\n]{1,255}){3}:)\S+/gm],
]
const KEY_FILE = /[./_-](key|token|secret|password)(\.txt)?$/i
/** A variable, a template's slot, an address, or something already encrypted. */
const REFERENCE =
  /^([$%{[(!@~#]|\.{0,2}\/[a-z]+\/|(ENC|env)[[(]|(encrypted|vault|arn|env):)|\$[{(]|:\/\/|\.\.\./
const DEFAULT =
  /^(postgres|mariadb|minioadmin|admin\d*|disabled|required|optional|undefined|string|\d+|\W+)$|key|cred/i
const NO_REAL_HOST = /^[^.]*$|(^|\.)(test|local|localhost|invalid|internal)$/i
const EXAMPLE_HOST = /(^|\.)example(\.\w+)?$/i

const KEY_STORE = /\.(p12|pfx|jks|jceks|bks|keystore|kdbx)$/i
/** Android's debug key is the same for everyone, and a trust store holds only certificates. */
const PUBLIC_STORE = /(^|\/)(debug\.keystore|[^/]*(trust|cacerts)[^/]*)$/i

/** A binary file of private keys or passwords, which only its name shows. */
export function isKeyStore(file: string): boolean {
  return KEY_STORE.test(file) && !PUBLIC_STORE.test(file) && !FIXTURES.test(file)
}

/** `file` is no template. In a file made for credentials any password counts, and in other settings only a random one. */
export function secretsInSettings(file: string, text: string): string[] {
  const isDotenv = DOTENV.test(file)
  if (!isDotenv && (FIXTURES.test(file) || TRANSLATIONS.test(file))) return []
  if (KEY_FILE.test(`/${file}`) && /^\S{16,200}\s*$/.test(text)) return [text.trim()].filter(isRandom)
  const isPrivate = isDotenv ? !SHARED_DOTENV.test(file) && !FIXTURES.test(file) : CREDENTIALS.test(file)
  const isData = isDotenv || isPrivate || SETTINGS.test(file)
  if ((!isData && !SETTINGS_CODE.test(file)) || /^kind: SealedSecret/m.test(text)) return []

  const named = [...text.matchAll(PAIR)].flatMap(([, name = '', quote, written = '']) => {
    const value = quote ? written : written.replace(/[,;].*/, '')
    if (PUBLIC_NAME.test(name) || !(isData || quote)) return []
    return isRandom(value) || (isPrivate && PASSWORD_NAME.test(name) && isPassword(value)) ? value : []
  })
  const placed = PLACES.flatMap(([name, secret]) => (name.test(file) && text.match(secret)) || [])
  return [...named, ...placed.filter(isPassword), ...urlPasswords(text, isPassword)]
}

/** A private network's host counts only with a random password, since a container's is named alike. */
export function urlPasswords(text: string, counts: (password: string) => boolean): string[] {
  return [...text.matchAll(URL_PASSWORD)].flatMap(([, , password = '', host = '']) => {
    if (isLoopback(host) || EXAMPLE_HOST.test(host)) return []
    return (NO_REAL_HOST.test(host) ? isRandom : counts)(password) ? password : []
  })
}

function isPassword(value: string): boolean {
  const excuses = [STAND_IN, PATTERNED, MADE_UP, REFERENCE, DEFAULT, /^[A-Z_]+$/]
  return isRandom(value) || (value.length >= 6 && !excuses.some((shape) => shape.test(value)))
}

/** Letters, capitals and digits take turns far more often than in words that a person joined. */
export function isRandom(value: string): boolean {
  const turns = value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z])/g)?.length ?? 0
  const excuses = [STAND_IN, PATTERNED, REFERENCE, /test|fake|dummy|sample|secret|passw|token|insecure/i]
  return (
    value.length >= 10 &&
    turns >= Math.max(4, value.length / 7) &&
    /[^_./:-]{8}/.test(value) &&
    !excuses.some((shape) => shape.test(value))
  )
}
