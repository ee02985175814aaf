// Finds the secrets in a file that is about to be committed. Unlike the masking of logs, a false match here stops work.
import { secretsInCode } from './code-secrets.ts'
import { CUT_KEY, LABELLED, secretsIn, TOKEN, WHOLE_KEY } from './secrets.ts'
import {
  DOTENV,
  FIXTURES,
  MADE_UP,
  PATTERNED,
  secretsInSettings,
  SHARED_DOTENV,
  STAND_IN,
  urlPasswords,
} from './settings-secrets.ts'

const TEMPLATE = /[./_-](example|sample|template|tmpl|dist|defaults?)\b[^/]*$|\.(mdx?|rst)$/i
const ASSIGNMENT =
  /^(?:\xEF\xBB\xBF)?[ \t]*(?:export +)?["']?([\w.-]{1,100})["']?[ \t]*[=:][ \t]*["']?([^\s"']{1,1000})/gm

/** The secrets in a piece of a file, each as it is written there. The text has a character for each byte. */
export function leaksIn(file: string, text: string, known: string[], now: number): string[] {
  const isTemplate = TEMPLATE.test(file)
  const isPrivate = DOTENV.test(file) && !isTemplate && !SHARED_DOTENV.test(file)
  const isReal = (token: string): boolean => !isTemplate || !(STAND_IN.test(token) || PATTERNED.test(token))
  const labelled = LABELLED.flatMap((shape) => [...text.matchAll(shape)]).flatMap(([whole, label = '']) => {
    const value = whole.slice(label.length)
    return /basic/i.test(label) && !looksRandom(Buffer.from(value, 'base64').toString()) ? [] : value
  })
  const tokens = [
    ...(text.match(TOKEN) ?? []).filter(isReal),
    ...labelled.filter(looksRandom),
    ...urlPasswords(text, looksRandom),
    ...(isTemplate ? [] : [...secretsInSettings(file, text), ...secretsInCode(file, text)]),
  ]
  // Line by line, since keys of one type begin alike.
  const keys = [WHOLE_KEY, CUT_KEY].flatMap((shape) => text.match(shape) ?? [])
  const keyLines = keys.flatMap((key) => key.replaceAll(/\\[nr]/g, ' ').match(/[A-Za-z\d+/]{40,80}/g) ?? [])
  return [
    ...known.filter((value) => text.includes(value)),
    ...[...tokens, ...(isPrivate ? assigned(text) : [])].filter((token) => !isHarmlessJwt(token, now)),
    ...keyLines.filter(isReal),
  ]
}

/** A dotenv file that a program runs with, and that is no test's fixture. */
export function isOwnDotenv(file: string): boolean {
  return /(^|\/)\.env(\.(local|prod(uction)?)(\.local)?)?$/.test(file) && !FIXTURES.test(file)
}

/** The values that a settings file gives to secret names, whether it is dotenv, JSON, YAML or INI. */
function assigned(text: string): string[] {
  return [...text.matchAll(ASSIGNMENT)]
    .flatMap(([, name = '', value = '']) => secretsIn({ [name]: value }))
    .filter((value) => !STAND_IN.test(value) && !/^[$%<{]/.test(value) && !isWord(value))
}

/** The secrets in a settings file, without made-up values that other code might also use. */
export function assignedSecrets(text: string): string[] {
  return assigned(text).filter((value) => !MADE_UP.test(value))
}

/** A variable with a secret's name may hold an ordinary word, which must not hold back every file that has it. */
export function isWord(value: string): boolean {
  return /^[a-z_-]{1,15}$/.test(value)
}

function looksRandom(value: string): boolean {
  const isMixed = value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)
  return isMixed && ![STAND_IN, PATTERNED, MADE_UP].some((shape) => shape.test(value))
}

/** Expired, public by design as Supabase's anon key is, or the sample that documentation quotes. */
function isHarmlessJwt(token: string, now: number): boolean {
  if (!token.startsWith('eyJ')) return false
  const claims = Buffer.from(token.split('.')[1] ?? '', 'base64url').toString()
  const expiry = Number(/"exp": ?(\d+)/.exec(claims)?.[1])
  return expiry * 1000 < now || /"role": ?"anon"|"supabase-demo"|"sub": ?"1234567890"/.test(claims)
}
