// Checks the CEO's reading of an order: detects words that plainly ask for a change to code that they name, or for software.
// A miss leaves the choice to the CEO, and a false match spoils a good answer, so it errs towards missing.

const FENCED = /^ *```.*?(^ *```|$(?![^]))/gms

/** A file's name, a function's, or "a file". Node.js and its like are products. */
const CODE =
  /\b(?!(node|next|nuxt|vue|react|express|three|d3)\.js\b)\w{1,100}\.([cm]?[jt]sx?|json|py|rb|go|rs|java|kt|swift|c|h|cpp|cs|php|sh|sql|html|s?css|vue|md|txt|ya?ml|toml)\b|\w\(\)|\b(a|the) (\w+ )?file\b|\bREADME\b|파일(을|에|\s)/i

function requestsWith(english: string, korean: string): RegExp[] {
  const opening = '(^|[,:;] )((please|now|also|then|and|(can|could|would) you) )*'
  const prose = '(me|us|sure|an? (list|summary|table|overview|review|poem))\\b'
  return [
    new RegExp(`${opening}(${english}) (?!${prose})`, 'i'),
    new RegExp(
      `(?<!(목록|요약|설명|표)[을를]? )(${korean})(요|\\s?(줘|줘요|주세요|주십시오|줄래|줄래요)|라)?[.!?]?$`,
    ),
  ]
}

/** Verbs that ask for a change if any sentence of the order names code. */
const FIRM = requestsWith(
  'add|fix|implement|refactor|rename',
  '고쳐|(추가|수정|구현|리팩[터토]링)\\s?(해|하세요)',
)

/** Verbs with other uses, which count only in the sentence that names code. */
const LOOSE = requestsWith(
  'append|change|convert|create|delete|edit|export|insert|make|move|remove|replace|rewrite|set|update|write',
  '만들어|바꿔|지워|옮겨|넣어|(변경|삭제|제거|작성|생성|교체|export)\\s?(해|하세요)',
)

/** The thing is the verb's own object, as it is not in "a slogan for my app" or "an app name". */
function orderOf(verbs: string, things: string): RegExp {
  const link = '(about|and|for|from|in|of|on|that|to|using|where|which|with)'
  const opening = '^((please|now|also|(can|could|would) you) )*'
  return new RegExp(
    `${opening}(${verbs}) ((?!${link} )[\\w.-]+ ){0,4}(${things})([.!?]?$|[,:]| ${link} )`,
    'i',
  )
}

/** Orders for software, which count without naming any code. */
const SOFTWARE = [
  orderOf(
    '(build|create|develop|make|write)( me| us)? an?',
    'app|application|website|(web|landing) page|API|CLI|bot',
  ),
  orderOf('fix (an?|the|this|that)', 'bug|crash|tests?'),
  orderOf('(add|implement) (an?|the)', 'button|toggle|endpoint|feature'),
  orderOf('make(?! (me|us|sure)\\b)', 'faster|quicker|safer|responsive|accessible'),
  /^((please|(can|could|would) you) )*(speed up|optimi[sz]e|refactor) [^:]*$/i,
  /(빠르게 (해|만들어)|최적화해|리팩[터토]링해)\s?(줘|줘요|주세요)[.!]?$/,
  /((앱|어플|웹\s?사이트|홈페이지|봇)(을|를| 하나)?\s?(만들어|개발해)|버그[를도]?\s?(고쳐|수정해)|(버튼|기능)[을도]?\s?(추가|구현)해)\s?(줘|줘요|주세요)[.!]?$/,
]

const NEGATED = /^(please )?(do not|don['’]t)\b/i
const POLITE_REQUEST = /\b(can|could|would) you\b|줄래/i

/** A standing decision, which binds later work and asks for none now. */
const RULE = /^(from now on|always|never|앞으로|이제부터|항상|절대)/i

const WITHDRAWS =
  /\b(never ?mind|forget|cancel|leave it|do not|don['’]t|no need|just tell)\b|취소|됐어|그만|놔둬|말고|하지 ?마|\?\s*$/i

/** `words` is all that the chairman has written to the run, oldest first. */
export function asksForChange(words: string[]): boolean {
  const withdrawn = words.findLastIndex((text, index) => index > 0 && WITHDRAWS.test(text))
  return words.slice(Math.max(0, withdrawn)).some(isRequest)
}

function isRequest(text: string): boolean {
  const sentences = text
    .replaceAll(FENCED, '')
    .split(/(?<=[.!?])\s|\n/)
    .map((sentence) => sentence.replace(/^[\s*-]+/, '').trim())
  if (sentences.some((sentence) => RULE.test(sentence))) return false
  const namesCode = sentences.some((sentence) => CODE.test(sentence))
  return sentences.some((sentence) => {
    if (NEGATED.test(sentence) || (sentence.endsWith('?') && !POLITE_REQUEST.test(sentence))) return false
    const rules = CODE.test(sentence) ? [...FIRM, ...LOOSE] : namesCode ? FIRM : []
    return [...rules, ...SOFTWARE].some((rule) => rule.test(sentence))
  })
}

const ASKS =
  /(^|[.!?:,] +|\n|\b(and|then) )(please )?(where|how|why|what|which|explain|describe|(tell|show) me)\b/i
const ASKS_IN_KOREAN = /어디|어떻게|왜 |무엇|설명해|알려\s?(줘|주세요)/

/** The chairman asks to be told something. */
export function asksToKnow(words: string[]): boolean {
  return words.some((text) => ASKS.test(text) || ASKS_IN_KOREAN.test(text))
}
