"""A file that looks labelled never enters as text, and ordinary text is never taken for one."""

import json

import pytest

CONLLU = "1\tTake\t_\tVERB\t_\t_\t0\troot\t_\t{}\n2\taspirin\t_\tNOUN\t_\t_\t1\tobj\t_\t{}\n"
LABELLED = [
    "头痛\t0\t1\t症状\n布洛芬\t3\t5\t药物\n",
    "症状 0 2 头痛\n药物 3 6 布洛芬\n",
    "头痛,0,2,症状\n",
    "头痛服布洛芬\t0,2,症状 3,6,药物\n",
    "头痛服布洛芬\t[[0, 2, '症状']]\n",
    "头痛服布洛芬|||0    1    sym|||\n",
    '("头痛服布洛芬", {"entities": [(0, 2, "症状")]}),\n',
    'c="chest pain" 1:2 1:3||t="problem"\n',
    "123|t|Breast cancer\n123|a|It is common.\n123\t0\t13\tBreast cancer\tDisease\tD001943\n",
    "B-症状 I-症状 O B-药物 I-药物 I-药物\n",
    "O O O O\nO O B-Symptom\n",
    "B_sym I_sym\n",
    "B I O O B\n",
    "1 2 0 3 4 4\n0 0 0 0\n",
    "头 痛 了\tB-症状 I-症状 O\n",
    "头\x02痛\x02了\tB-症状\x02I-症状\x02O\n",
    "头痛了\nB-症状 E-症状 O\n\n很好\nO O\n",
    "他在/o 北京/ns 看病/o \n去了/o 市医院/nt \n",
    "19980101-01-001-001/m 患者/n 在/p [北京/ns 医院/n]nt 看病/v\n",
    "患者/O 头痛/症状 三天/O\n",
    "头/B-症状 痛/I-症状 了/O\n",
    "头/B-症状痛/I-症状了/O\n",
    "Take_VB aspirin_NN now_RB\n",
    "Take|VB|O baby|NN|B-Drug aspirin|NN|I-Drug now|RB|O\n",
    "{{症状:头痛}}服{{药物:布洛芬}}\n",
    "很好\n" * 10 + "{{product_name:布洛芬}}有效\n",
    "<症状>头痛</症状>三天\n",
    'He has <ENAMEX TYPE="DISEASE">asthma</ENAMEX>.\n',
    '1\tIn <category="Modifier">breast cancer</category> patients\n',
    "He took <START:drug> aspirin <END> today\n",
    "- 我[头痛](symptom)三天\n",
    "[[肺]bod炎]dis好转\n",
    "我[头痛/症状]，吃了[布洛芬/药物]\n",
    "#FORMAT=WebAnno TSV 3.2\n\n#Text=头痛\n1-1\t0-2\t头痛\t症状\t\n",
    "#Text=头痛\n1-1\t0-1\t头\tB-症状\n1-2\t1-2\t痛\tI-症状\n",
    "# sent_id = 1\n" + CONLLU.format("Tag=O", "Tag=B-Drug"),
    CONLLU.format("O", "B-Drug"),
    "头\t症状\n痛\t症状\n了\tO\n。\tO\n",
    "头 1\n痛 2\n布 3\n了 0\n",
    "头\t症状\n痛\t症状\n了\tO\n又\tO\n发\t症状\n热\t症状\n",
    *(f"头{mark}B-症状\n痛{mark}I-症状\n了{mark}O\n" for mark in "/:_"),
    "头 B+症状\n痛 I+症状\n了 O\n",
    "患者#NN 在#P 北京#NR 住院#VV\n",
    "{头痛|症状}服{布洛芬|药物}\n",
    "Take baby <B-Drug> aspirin <E-Drug> now\n",
    "take [drug : aspirin] now\n",
    "[('头', 'B-症状'), ('痛', 'I-症状')]\n",
    "bc/x 0 0 Take VB (TOP* - - - - *\nbc/x 0 1 aspirin NN *) - - - - (DRUG)\n",
    "text,entity,type\n头痛服布洛芬,头痛,症状\n",
    "text,mention,pos_b,pos_e\n头痛服布洛芬,头痛,0,1\n",
    "文本,实体\n头痛服布洛芬,症状:头痛;药物:布洛芬\n",
    "B-症状\t头\nI-症状\t痛\nO\t了\n",
    '<doc>\n头痛\n<TAGS>\n<SYMPTOM id="1" start="0" end="2"/>\n</TAGS>\n</doc>\n',
    '{"text": "头", "tag": "B-症状"}\n{"text": "痛", "tag": "I-症状"}\n',
    "text,tags\n头痛了,B-症状 I-症状 O\n",
    "text,tags\n头痛了,\"['B-症状', 'I-症状', 'O']\"\n",
    "id,text\n1,{{症状:头痛}}三天\n",
    "id,text\n1,[头痛](症状)三天\n",
    "id,term,start,end,type,text\n1,头痛,0,2,症状,头痛服布洛芬\n",
    "文本\t实体\t起始位置\t结束位置\n头痛服布洛芬\t头痛\t0\t2\n",
    'text,label\n头痛,"[{""start"": 0, ""end"": 2, ""labels"": [""症状""]}]"\n',
    *(
        json.dumps({"text": "头痛了", **fields})
        for fields in [
            {"label": {"症状": {"头痛": [[0, 1]]}}},
            {"start_pos": 0, "end_pos": 2, "label": "症状"},
            {"tags": ["B-症状", "I-症状", "O"]},
            {"labels": "B-症状 I-症状 O"},
            {"ner_tags": [1, 2, 0]},
            {"result_list": [{"text": "头痛", "start": 0, "end": 2}]},
            {"spo_list": [{"subject": "头痛", "subject_type": "症状"}]},
            {"mention_data": [{"mention": "头痛", "offset": "0"}]},
            {"spans": [], "gold": [[0, 2, "症状"]]},
        ]
    ),
]


@pytest.mark.parametrize("content", LABELLED, ids=range(len(LABELLED)))
def test_it_is_refused_until_the_user_asks_for_its_text(read, refusal, content):
    for options in ({}, {"skip_faulty": True}):
        message = refusal(content, **options)
        assert "This looks labelled" in message
        assert "--as-plain-text" in message
    assert not any(read(content, as_plain_text=True).entities)


def test_the_form_is_named(refusal):
    assert "(WebAnno TSV)" in refusal("#FORMAT=WebAnno TSV 3.2\n#Text=头痛\n", "a.tsv")
    assert "(CoNLL-U)" in refusal(CONLLU.format("_", "_"))


def test_choosing_the_plain_text_reader_also_says_so(read):
    assert read("{{症状:头痛}}", format="text").texts == ["{{症状:头痛}}"]


@pytest.mark.parametrize(
    "prose",
    [
        "5mg/d 10mg/kg\n",
        "mmol/L mg/dl\n",
        "BP 120/80 mmHg, HR 72/min, s/p CABG, h/o DM\n",
        "性别：男/女 吸烟：是/否\n",
        "血型 O 型，做了 B-超, E-mail 通知\n",
        "Blood groups are A, B, O and AB.\n",
        "B-cell, T-cell, S-100, L-dopa and M-protein\n",
        "Take 1 2 times a day\n",
        "血压<140，<b>头痛</b>，<span class=a>发热</span><br>\n",
        "见[指南](https://example.org/a)和文献[1,2]，[图片]\n",
        "尿蛋白[mg/dl]，肌酐[umol/L]，【主诉】头痛\n",
        "患者{{姓名}}，住在<ADDRESS>\n",
        "1 头痛\n2 发热\n3 咳嗽\n",
        "问 头痛怎么办？\n答 多休息。\n问 发热呢？\n答 多喝水。\n",
        "A 头痛\nB 发热\nC 咳嗽\nD 乏力\n",
        "问\t头痛怎么办\n答\t多休息\n",
        "男\t高血压\n女\t糖尿病\n",
        "腹部 B超\n肝脏 B-US\n心电图 正常\n",
        "[BP: 120/80] [Na+]i 升高，[18F]FDG 摄取增高\n",
        "I agree\nI do\nI know\n",
        "2026-03-01\t3\t5\t复诊，头痛减轻\n",
    ],
)
def test_prose_is_read(read, prose):
    assert read(prose).texts == prose.splitlines()


@pytest.mark.parametrize(
    "content",
    [
        "text,start,end,type\n头痛,2026-03-01,2026-03-05,住院\n",
        "text,start,end,type\n头痛,20260301,20260305,住院\n",
        "text,label\n头痛,内科\n",
        "text,entity,实体瘤症状\n头痛,市医院,头痛\n",
        '{"text": "头痛", "start": 0, "end": 2}',
        '{"text": "头痛", "tags": ["内科", "B-超"], "bp": [120, 80], "seen": [{"by": "甲"}]}',
        '{"text": "头痛", "tokens": [{"start": 0, "end": 1}]}',
        '{"text": "头痛", "meta": {"label": [[0, 2, "症状"]]}}',
    ],
)
def test_ordinary_metadata_is_read(read, content):
    assert read(content).texts == ["头痛"]
