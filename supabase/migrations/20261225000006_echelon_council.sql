-- Up to where the Council knows each project.
create table engine.council_marks (
  project_id bigint primary key references public.projects (id) on delete cascade,
  at timestamptz not null,
  tip text
);
alter table engine.council_marks enable row level security;

create index runs_council on public.runs (created_at) where route = 'council';
