from grantha_runtime.delivery.reading_ahead import reading_ahead, rows_by_key
from grantha_runtime.storage.database import connect


def test_the_first_job_reads_for_all_and_a_fresh_answer_can_still_be_had(new_database):
    with connect(new_database(), "public") as db:
        db.execute("CREATE TABLE said AS VALUES ('a', 1), ('b', 2), ('b', 3), ('z', 4)")

        def said(key):
            return sorted(n for _, n in rows_by_key(db, "SELECT * FROM said WHERE column1 = ANY(%s)", [key]))

        with reading_ahead(["a", "b", "c"]):
            assert said("a") == [1]
            db.execute("UPDATE said SET column2 = 10 * column2")
            assert (said("b"), said("c"), said("z")) == ([2, 3], [], [40])
            with reading_ahead(()):
                assert said("a") == [10]
        assert said("b") == [20, 30]
