-- Tells this database from every other, however its address is spelt. A data folder notes the one that it serves.
alter table public.company add column uid uuid not null default gen_random_uuid();

-- Who pays for the calls of each adapter in use, on each host.
alter table public.company add column billing jsonb not null default '[]';
