// Two public repositories, with two small changes and a small bug for each. Nothing of theirs is stored here.
// The orders and what the agents say of them are model-written, at the length that a model gives.
import type { PublicCommit } from '../../rig/public-clone.ts'

/** Replaces the first `from` in a file. */
export type Edit = [file: string, from: string, to: string]

export interface Change {
  order: string
  title: string
  brief: string
  check: string
  edits: Edit[]
}

export interface Bug extends Change {
  /** Committed before the order is given. */
  fault: Edit
  /** Each is a why, its answer and its evidence. */
  whys: [string, string, string][]
  cause: string
  /** The first is chosen. */
  remedies: [title: string, how: string][]
}

export interface Project extends PublicCommit {
  needsPytest?: true
  settings: { setup: string | null; checks: string[] }
  changes: [Change, Change]
  bug: Bug
}

function nodeTest(file: string, name: string, body: string): Edit {
  return [`tests/${file}`, "\ndescribe('", `\ntest('${name}', () => {\n  ${body}\n});\n\ndescribe('`]
}

const COMMANDER: Project = {
  name: 'tj/commander.js',
  commit: 'ba6d13dd',
  settings: { setup: null, checks: ['node --test tests/argument.*.test.js'] },
  changes: [
    {
      order: 'Trim the spaces around an argument name, so that "< file >" is named "file".',
      title: 'Trim spaces around argument names',
      brief:
        'In lib/argument.js, have name() return the name without surrounding spaces. Add a test to tests/argument.chain.test.js.',
      check: 'node --test tests/argument.chain.test.js',
      edits: [
        ['lib/argument.js', 'return this._name;', 'return this._name.trim();'],
        nodeTest('argument.chain.test.js', 'trims', "assert.equal(new Argument('< file >').name(), 'file');"),
      ],
    },
    {
      order: 'Let choices() in lib/argument.js take a Set as well as an array.',
      title: 'Accept a Set in Argument.choices()',
      brief:
        'In lib/argument.js, have choices() copy any iterable into argChoices. Add a test with a Set to tests/argument.choices.test.js.',
      check: 'node --test tests/argument.choices.test.js',
      edits: [
        ['lib/argument.js', 'values.slice()', '[...values]'],
        nodeTest(
          'argument.choices.test.js',
          'takes a Set',
          "assert.deepEqual(new commander.Argument('<a>').choices(new Set('x')).argChoices, ['x']);",
        ),
      ],
    },
  ],
  bug: {
    fault: ['lib/argument.js', 'this._name.slice(0, -3)', 'this._name.slice(0, -2)'],
    order: 'A variadic argument such as <files...> is shown in the help with four dots.',
    title: 'Fix the extra dot in variadic names',
    brief:
      'In lib/argument.js, strip the ellipsis with the pattern that detects it. Add a regression test to tests/argument.chain.test.js.',
    check: 'node --test tests/argument.chain.test.js',
    edits: [
      ['lib/argument.js', 'this._name.slice(0, -2)', "this._name.replace(/\\.{3}$/, '')"],
      nodeTest('argument.chain.test.js', 'variadic', "assert.equal(new Argument('<a...>').name(), 'a');"),
    ],
    whys: [
      ['Why four dots?', 'The help adds "..." to a name that ends in a dot.', 'lib/argument.js:144'],
      ['Why does the name end in a dot?', 'name() returns what the constructor left.', 'lib/argument.js:49'],
      ['Why is a dot left?', 'The constructor cuts two characters, not three.', 'lib/argument.js:38'],
      ['Why can the count be wrong?', 'It is written apart from the suffix.', 'lib/argument.js:36'],
      ['Why are they apart?', 'Detecting and stripping are separate steps.', 'lib/argument.js:36-39'],
    ],
    cause: 'The ellipsis is detected by its text and stripped by a count, and nothing ties the two together.',
    remedies: [
      ['Strip by pattern', 'Remove the ellipsis with an anchored pattern, so that no count exists.'],
      ['Name the suffix', 'Keep "..." in a constant, and slice by its length.'],
      ['Parse in one step', 'Read the brackets, the name and the ellipsis with one regular expression.'],
      ['Share the parser', 'Give options and arguments one function that reads a variadic name.'],
    ],
  },
}

const pytest = (file: string): string => `PYTHONPATH=src python3 -m pytest tests/${file}`

const HUMANIZE: Project = {
  name: 'python-humanize/humanize',
  commit: 'c3a124c',
  needsPytest: true,
  settings: {
    setup: `echo '__version__ = "0"' > src/humanize/_version.py`,
    checks: [pytest('test_filesize.py')],
  },
  changes: [
    {
      order: 'Have natural_list put a comma before "and" when there are more than three items.',
      title: 'Serial comma in long lists',
      brief:
        'In src/humanize/lists.py, put a comma before "and" for four items or more. Add a case to tests/test_lists.py.',
      check: pytest('test_lists.py'),
      edits: [
        [
          'src/humanize/lists.py',
          '    else:\n',
          '    elif len(items) > 3:\n        return ", ".join(map(str, items[:-1])) + f", and {items[-1]}"\n    else:\n',
        ],
        ['tests/test_lists.py', '        ([[]], ""),', '        ([[1, 2, 3, 4]], "1, 2, 3, and 4"),\n$&'],
      ],
    },
    {
      order: 'Let naturalsize in src/humanize/filesize.py take a string with commas, such as "3,000".',
      title: 'Accept commas in naturalsize',
      brief:
        'In src/humanize/filesize.py, drop the commas of a string before converting it. Add a case to tests/test_filesize.py.',
      check: pytest('test_filesize.py'),
      edits: [
        ['src/humanize/filesize.py', 'float(value)', 'float(str(value).replace(",", ""))'],
        ['tests/test_filesize.py', '        ([999999], ', '        (["3,000"], "3.0 kB"),\n$&'],
      ],
    },
  ],
  bug: {
    fault: ['src/humanize/number.py', 'value % 100 in (11', 'value % 1000 in (11'],
    order: 'ordinal(212) gives "212nd", and it should be "212th".',
    title: 'Fix ordinals that end in 11 to 13',
    brief:
      'In src/humanize/number.py, test the last two digits in ordinal(). Add a regression case to tests/test_number.py.',
    check: pytest('test_number.py -k ordinal'),
    edits: [
      ['src/humanize/number.py', 'value % 1000 in (11, 12, 13)', 'value // 10 % 10 == 1'],
      ['tests/test_number.py', '        ("111", ', '        ("212", "212th"),\n$&'],
    ],
    whys: [
      ['Why "212nd"?', 'The suffix of the digit 2 is looked up.', 'src/humanize/number.py:113'],
      ['Why the digit 2?', 'The exception for the teens is not taken.', 'src/humanize/number.py:112'],
      ['Why is it not taken?', 'It compares three digits with 11 to 13.', 'src/humanize/number.py:112'],
      ['Why three digits?', 'The modulus is a bare number.', 'src/humanize/number.py:112'],
      ['Why a bare number?', 'The rule lists cases, and does not name the tens.', 'tests/test_number.py:20'],
    ],
    cause:
      'The rule for the teens is a modulus and a list that must agree, and not a test of the tens digit.',
    remedies: [
      ['Test the tens digit', 'Take the exception whenever the tens digit is 1, with no list of cases.'],
      ['Read the last two digits', 'Slice them from the text of the number, and compare those.'],
      ['Use a table', 'Look the suffix up in a table of the 100 endings.'],
      ['Use plural rules', "Derive the suffix from the locale's ordinal categories."],
    ],
  },
}

export const PROJECTS: Project[] = [COMMANDER, HUMANIZE]
