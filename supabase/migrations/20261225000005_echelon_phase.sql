-- A project's phase, and the facts that it follows. It is only a label.

alter table public.projects
  add column phase text not null default 'mvp' check (phase in ('mvp', 'scale', 'stable')),
  -- The chairman set it, so it no longer follows the two columns below.
  add column phase_pinned boolean not null default false,
  add column builds integer not null default 0,
  add column deployed boolean not null default false;

update public.projects set builds = (
  select count(*) from public.runs where project_id = projects.id and status = 'done' and commit is not null);
update public.projects set phase = 'stable' where builds >= 3;
