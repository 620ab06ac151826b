"""What the tests of agreement share. The spans are in 左侧头痛伴恶心."""

HEAD, SICK, ILL = (2, 4, "symptom"), (5, 7, "symptom"), (2, 4, "disease")


def exact(client, query=""):
    return client.get(f"review/agreement?{query}").json()["overall"]["exact"]["value"]


def revise(person, sentence, *spans):
    base = person.get(f"sentences/{sentence.pk}/annotation").json()["save_id"]
    assert person.save(sentence, *spans, base=base).status_code == 200
