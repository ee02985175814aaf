import path from 'node:path'
import type { ProjectRow } from '../../domain/company/rows.ts'
import { placeOf } from '../../domain/projects/project.ts'
import { expandHome, isWithin, resolved } from '../../system/paths.ts'

/** The innermost project that a whole path leads into. */
export function projectAt(projects: ProjectRow[], given: string, home?: string): ProjectRow | undefined {
  const wanted = expandHome(given, home)
  if (!path.isAbsolute(wanted)) return undefined
  const place = (project: ProjectRow): string => placeOf({ ...project, path: (project.home ?? project).path })
  return projects
    .filter((project) =>
      [wanted, resolved(wanted)].some((each) => isWithin(path.resolve(each), place(project))),
    )
    .toSorted((a, b) => place(b).length - place(a).length)[0]
}
