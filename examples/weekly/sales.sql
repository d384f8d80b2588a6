-- Made-up weekly figures. sales.db is this script's result: sqlite3 sales.db < sales.sql
CREATE TABLE sales AS
WITH RECURSIVE
  counter(i, a, b, c) AS (
    SELECT 0, 11, 4021, 777
    UNION ALL
    SELECT i + 1, (a * 75 + 74) % 65537, (b * 171) % 30269, (c * 172) % 30307 FROM counter WHERE i < 103
  ),
  regions(place, region, base, slope) AS (
    VALUES (0, 'North', 40, 3.1), (1, 'South', 55, 2.4), (2, 'East', 35, 3.6), (3, 'West', 60, 1.9)
  )
SELECT
  date('2025-01-06', '+' || (i / 4 * 7) || ' days') AS week,
  region,
  round(5 + a % 150 / 10.0, 1) AS spend,
  round(base + slope * (5 + a % 150 / 10.0) + (b % 100 + c % 100 - 99) / 10.0, 1) AS revenue
FROM counter JOIN regions ON place = i % 4;
