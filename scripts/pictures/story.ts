// What the scripted model says and writes in the tutorial and the pictures: two small changes to bytes.js.
import type { Language } from '../../server/src/domain/runs/run.ts'

type Words = Record<Language, string>

interface Edit {
  file: string
  from: string
  to: string
}

export interface Chapter {
  order: Words
  title: Words
  taken: Words
  brief: Words
  criterion: Words
  summary: Words
  id: string
  check: string
  commit: string
  edits: Edit[]
}

export const SOURCE = { url: 'https://github.com/visionmedia/bytes.js', commit: '9ddc13b' }

const before = (file: string, line: string, added: string): Edit => ({ file, from: line, to: added + line })

export const BINARY_UNITS: Chapter = {
  id: 'binary-units',
  order: {
    en: 'Make parse() accept binary units such as KiB and MiB',
    ko: 'parse()가 KiB, MiB 같은 이진 단위도 읽게 해줘',
  },
  title: { en: 'Parse KiB, MiB and the other binary units', ko: 'KiB, MiB 등 이진 단위 읽기' },
  taken: {
    en: 'This is a small change, so one leader will plan it.',
    ko: '작은 변경이라 팀장이 바로 계획합니다.',
  },
  brief: {
    en: 'In index.js, read KiB to PiB as KB to PB. Add tests to test/byte-parse.js.',
    ko: 'index.js에서 KiB부터 PiB까지를 KB부터 PB까지와 같게 읽고, test/byte-parse.js에 테스트를 추가합니다.',
  },
  criterion: { en: "parse('1.5MiB') is 1572864", ko: "parse('1.5MiB')의 값이 1572864입니다" },
  summary: {
    en: "parse() now reads KiB to PiB, in any letter case. Before, '1.5MiB' was read as 1 byte.",
    ko: "이제 parse()가 KiB부터 PiB까지 대소문자와 상관없이 읽습니다. 전에는 '1.5MiB'를 1바이트로 읽었습니다.",
  },
  check: 'npm test -- test/byte-parse.js',
  commit: "Parse binary units such as KiB and MiB\n\nparse('1.5MiB') ignored the unit and returned 1.",
  edits: [
    { file: 'index.js', from: '(kb|mb|gb|tb|pb)$/i', to: '([kmgtp])i?b$/i' },
    { file: 'index.js', from: 'results[4].toLowerCase();', to: "results[4].toLowerCase() + 'b';" },
    before(
      'test/byte-parse.js',
      "  it('Should allow whitespace'",
      `  it('Should parse binary units', function(){
    assert.equal(bytes.parse('1KiB'), 1024);
    assert.equal(bytes.parse('1.5MiB'), 1572864);
    assert.equal(bytes.parse('2 gib'), 2 * Math.pow(1024, 3));
  });

`,
    ),
  ],
}

export const SPACES: Chapter = {
  id: 'spaces',
  order: {
    en: 'Let parse() ignore spaces around the value',
    ko: 'parse()가 값 앞뒤의 공백을 무시하게 해줘',
  },
  title: { en: 'Ignore spaces around a value', ko: '값 앞뒤의 공백 무시하기' },
  taken: BINARY_UNITS.taken,
  brief: {
    en: 'In index.js, trim the text before it is matched. Add a test to test/byte-parse.js.',
    ko: 'index.js에서 문자열의 앞뒤 공백을 없앤 뒤 읽고, test/byte-parse.js에 테스트를 추가합니다.',
  },
  criterion: { en: "parse(' 1KB ') is 1024", ko: "parse(' 1KB ')의 값이 1024입니다" },
  summary: {
    en: "parse() now ignores spaces around a value. Before, ' 1KB ' was read as 1 byte.",
    ko: "이제 parse()가 값 앞뒤의 공백을 무시합니다. 전에는 ' 1KB '를 1바이트로 읽었습니다.",
  },
  check: 'npm test -- test/byte-parse.js',
  commit: "Ignore spaces around a value\n\nparse(' 1KB ') ignored the unit and returned 1.",
  edits: [
    { file: 'index.js', from: 'parseRegExp.exec(val)', to: 'parseRegExp.exec(val.trim())' },
    before(
      'test/byte-parse.js',
      "  it('Should allow whitespace'",
      `  it('Should ignore spaces around the value', function(){
    assert.equal(bytes.parse(' 1KB '), 1024);
  });

`,
    ),
  ],
}
