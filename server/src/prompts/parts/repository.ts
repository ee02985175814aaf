import { fromRoot } from '../../domain/projects/project.ts'
import { wordsOf } from '../../pipeline/core/chairman-words.ts'
import type { Briefing } from './briefing.ts'
import { chooseFiles } from './file-list.ts'
import { headed, named, quote, quoteList } from './layout.ts'

/** In characters. The longer list is for those who plan a whole operation, and for a model that searches badly. */
const LISTED = { usual: 400, long: 3000 }

/** `isListed` is false for a call whose facts name its files. */
export function repositoryFiles({ run, repository }: Briefing, isListed: boolean = true): string {
  const heading = 'The repository'
  if (!repository) return ''
  const { files, opened } = repository
  if (files.length === 0) return headed(heading, 'It is empty.')

  const evidence = run.bugfix?.diagnosis?.whys.map((why) => why.evidence.text) ?? []
  const folder = run.project?.folder
  const { entries, isWhole } = chooseFiles(isListed || opened ? files : [], {
    text: [...wordsOf(run), run.title, ...evidence].join('\n'),
    folder: fromRoot(run.project, ''),
    maxChars: LISTED[opened || run.route === 'operation' ? 'long' : 'usual'],
  })
  return headed(
    isWhole ? heading : `Some of the repository's ${files.length} files`,
    folder &&
      `All of it is checked out, and the project is its folder ${named(folder)}. That is your working folder: ` +
        'your tools, the setup command and the checks start there, and `copy` is relative to it. Change files ' +
        'outside it only where the order needs that. Paths here, in diffs and in your reply are from the ' +
        "repository's root.",
    quoteList(entries),
    ...(opened ?? []).map(({ path, text }) => `All of ${named(path)}:\n\n${quote(text)}`),
  )
}
