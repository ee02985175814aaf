// Finds a password or a key that source code spells out, by the name that it is given.
import {
  FIXTURES,
  MADE_UP,
  PATTERNED,
  PUBLIC_NAME,
  STAND_IN,
  TRANSLATIONS,
  isRandom,
} from './settings-secrets.ts'

const SOURCE =
  /\.([cm]?[jt]sx?|vue|svelte|astro|html?|py|ipynb|rb|rake|php|go|rs|java|kts?|groovy|gradle|scala|swift|mm?|[ch](pp|xx)?|cc|ino|cs|vb|fs|dart|exs?|erl|hs|clj|lua|p[lm]|r|jl|zig|ps1|bat|(ba|z)?sh|sql)$/i
/** Tests and documentation, whose values are made up. */
const NOT_PRODUCT = [
  FIXTURES,
  TRANSLATIONS,
  /(^|\/)(docs?(_src)?|demos?|tutorials?|bench(marks?)?|cypress|playwright|\w+Tests?)\//,
  /(^|[/._-])(tests?|specs?|conftest|cy|e2e|stor(y|ies)|mocks?|fakes?|fixtures?|factor(y|ies)|examples?|demo)[._-][^/]*$/i,
  /[a-z](Tests?|Spec|IT)\.\w+$/,
]
/** A Rust file's tests follow its code. */
const TEST_MODULE = /^#\[cfg\(test\)\]\s+mod \w+ \{[^]*/m
const DOC_COMMENT = /^[ \t]*(\/?\*+ |\/\/[/!]|>>> |\.\.\. ).*/gm
const DOCSTRING = /(?<=^|:\r?\n[ \t]{1,40})r?"""[^]*?"""/g

const PASSWORD = 'passw(?:or)?d|passphrase|pwd|(?<=[^a-z]|^|db|user|admin|smtp|mail)pass'
const KEY = 'secret|token|(?:api|access|secret|private|signing|encryption|master|auth|app|license)[_.-]?key'
/** What may stand between a name and its value, in the common languages. */
const LINKS = [
  // `= `, `: `, `=> `, `:= `, `<- ` or `== `, after any closing quote, bracket or type
  /["'\]]{0,3}(?: ?: ?[&\w'<>?.| ]{1,30}| (?:as )?string)? {0,40}(?:[:!=]?==?|=>|:|<-)\s{0,40}/,
  // `setPassword(`, `define('PASSWORD', ` and `getenv("PASSWORD", `
  /\(|["'], ?/,
  // A default: `env.PASSWORD || `
  /["'\])]{0,2} (?:\|\||\?[?:]|or) /,
  // `#define PASSWORD ` and SQL's `PASSWORD `
  /(?<=(?:#define \w{0,60}|(?:WITH|LOGIN|ENCRYPTED) )\w{3,10})[ \t]{1,40}/,
]
const LITERAL = /(?:[@br]?\\?["'`])(?<value>[^\s"'`\\]{8,200})\\?["'`]/
const ASSIGNED = new RegExp(
  `(?:(?<password>${PASSWORD})|${KEY})(?<=(?<name>[\\w.-]{1,100}))(?:${LINKS.map(({ source }) => source).join('|')})${LITERAL.source}`,
  'gi',
)
/** In a connection string, such as `Server=db;Password=…;`. */
const IN_CONNECTION = /(?<=; ?(?<name>(?<password>password|pwd))=)(?<value>[^\s;"'`\\]{8,200})(?=[;"'`])/gi

/** A template, a pattern, a selector, a path, an address, a hash, or a key that its vendor makes public. */
const NO_SECRET =
  /[$#%]?\{.*\}|\$\(|%[sdv(]|<.*>|\[.*\]|\(\?|^\$([A-Za-z_]\w*$|\w{1,10}\$)|^[#.][a-z][\w-]*$|^(--|\.{0,2}\/)[a-z]+|:\/\/|\.\.\.|^(pk[._]|phc_|sb_publishable_|0x[\da-fA-F]{40}$)/
/** Words that a person joined, such as `new-password2` or `ERR_OAUTH2`. */
const IDENTIFIER = /^[a-z\d]+([_.:/-]+[a-z\d]+)+$/i

export function secretsInCode(file: string, text: string): string[] {
  if (!SOURCE.test(file) || NOT_PRODUCT.some((shape) => shape.test(file))) return []
  const code = text.replace(TEST_MODULE, '').replaceAll(DOCSTRING, '').replaceAll(DOC_COMMENT, '')
  return [...code.matchAll(ASSIGNED), ...code.matchAll(IN_CONNECTION)].flatMap(({ groups = {} }) => {
    const { name = '', password, value = '' } = groups
    if (PUBLIC_NAME.test(name) || NO_SECRET.test(value)) return []
    // `isRandom` takes a first symbol for a settings file's syntax. Inside quotes it is none.
    return isRandom(value.replace(/^\W+/, '')) || (password && isChosenPassword(value)) ? value : []
  })
}

/** One that a person chose to pass the usual rules: letters, a digit, and a capital or a symbol. */
function isChosenPassword(value: string): boolean {
  const isMixed = /\d/.test(value) && /[a-z]/.test(value) && /[A-Z!@#$%^&*+?]/.test(value)
  return isMixed && ![STAND_IN, PATTERNED, MADE_UP, IDENTIFIER].some((shape) => shape.test(value))
}
