-- The public site's role. Run it as a superuser: psql -v role=reader -v password=... -f deploy/site-role.sql
-- It needs no grant: every role may read what is public, which is all that the site shows.
SELECT format('CREATE ROLE %I', :'role') WHERE NOT EXISTS (SELECT FROM pg_roles WHERE rolname = :'role') \gexec
ALTER ROLE :"role" LOGIN PASSWORD :'password';
SELECT format('REVOKE pg_read_all_data FROM %I', :'role') WHERE pg_has_role(:'role', 'pg_read_all_data', 'member') \gexec
