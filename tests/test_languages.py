"""Drafts and histories in languages that the model cannot write. All the texts are made up."""

import json
import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import byline
from byline.bios.private import private_matters
from byline.suggestions.checks import is_presentable
from byline.suggestions.grounding import repeats
from byline.text.languages import language_name, language_of
from byline.text.words import words

HISTORIES = {
    "zh": """
        今天第一次做酸种面包，烘焙真的需要耐心。
        周末去爬山，山顶的风景太美了，带了相机拍了很多照片。
        早上的手冲咖啡用了新买的豆子，感觉不错。
        女儿说我烤的面包比店里的好吃，开心了一整天。
        最近迷上了胶片摄影，老相机有种特别的味道。
        去医院复查糖尿病，医生说要少吃甜的，还是去爬山吧。
        一杯咖啡，一块面包，这就是我的周末。
        陪女儿去教堂，回来的时候顺路买了烘焙模具。
        摄影课的作业终于交了，朋友们都说不错。
        糖尿病的药又涨价了，从教堂出来喝了杯咖啡。""",
    "ja": """
        今日は初めてパンを焼きました。天然酵母は難しいですね。
        週末は登山に行きました。山頂で飲むコーヒーは最高です。
        新しいカメラを買ったので、近所で写真を撮りました。
        娘がパンをおいしいと言ってくれて、本当にうれしかった。
        朝のコーヒーは自分で豆を挽いて淹れています。
        病院で糖尿病の検査を受けました。登山は続けていいそうです。
        フィルムの写真には独特の味わいがあると思います。
        娘と教会へ行った帰りに、天然酵母のパンを買いました。
        雨の日はカメラの手入れをしながらコーヒーを飲みます。
        糖尿病の薬をもらってから、教会の写真を撮りに行きました。""",
    "fr": """
        J'ai enfin réussi mon pain au levain, la croûte est parfaite.
        Belle randonnée ce matin, j'ai pris beaucoup de photos.
        Les abeilles sont sorties de la ruche dès le premier soleil.
        Ma fille adore le pain que je prépare le dimanche.
        Au potager, les tomates commencent enfin à rougir.
        Rendez-vous à l'hôpital pour mon diabète, puis une petite randonnée.
        J'ai récolté dix kilos de miel, merci les abeilles !
        Après la messe, ma fille m'a aidé à arroser le potager.
        Ce matin je prépare une tartine de miel sur du pain au levain.
        Mon diabète me fatigue, mais je vais à la messe à vélo dimanche.""",
    "de": """
        Heute habe ich zum ersten Mal Brot mit Sauerteig gebacken.
        Am Wochenende waren wir in den Bergen, die Wanderung war herrlich.
        Die Bienen fliegen wieder, bald gibt es den ersten Honig.
        Meine Tochter liebt das Brot, das ich am Sonntag backe.
        Im Garten werden endlich die Tomaten rot.
        Wegen meiner Diabetes war ich im Krankenhaus, danach eine kurze Wanderung.
        Zehn Kilo Honig geerntet, danke an meine Bienen!
        Nach der Kirche hat meine Tochter mir im Garten geholfen.
        Der Sauerteig braucht Zeit, also repariere ich mein Fahrrad.
        Trotz Diabetes fahre ich am Sonntag mit dem Fahrrad zur Kirche.""",
    "es": """
        Hoy por fin me salió bien el pan de masa madre.
        Hicimos senderismo por la sierra y saqué muchas fotos.
        Las abejas ya salen de la colmena con el primer sol.
        A mi hija le encanta el pan que preparo los domingos.
        En el huerto los tomates empiezan a ponerse rojos.
        Fui al hospital por mi diabetes y luego hice un poco de senderismo.
        He sacado diez kilos de miel, ¡gracias a las abejas!
        Después de la misa, mi hija me ayudó a regar el huerto.
        Esta mañana preparo una tostada de masa madre con miel.
        La diabetes me cansa, pero los domingos voy a misa en bicicleta.""",
    "ru": """
        Сегодня впервые испекла хлеб на закваске, корочка отличная.
        В выходные ходили в поход, сделала много фотографий.
        Пчёлы уже вылетают из улья, скоро будет мёд.
        Моя дочка обожает хлеб, который я пеку по воскресеньям.
        В огороде наконец краснеют помидоры.
        Была в больнице из-за диабета, а потом каталась на велосипеде.
        Собрала десять килограммов мёда, спасибо пчёлам!
        После церкви дочка помогла мне полить огород.
        Закваска любит тепло, а я пока собираю рюкзак для похода.
        Диабет утомляет, но в воскресенье поеду в церковь на велосипеде.""",
    "ar": """
        اليوم خبزت الخبز بالعجين المخمر لأول مرة وكان رائعا.
        خرجت في الصباح لممارسة التصوير في الجبال.
        النحل يخرج من الخلية مع أول شمس، وقريبا نجمع العسل.
        ابنتي تحب الخبز الذي أصنعه يوم الجمعة.
        في الحديقة بدأت الطماطم تنضج أخيرا.
        ذهبت إلى المستشفى بسبب مرض السكري ثم شربت القهوة.
        جمعت عشرة كيلوغرامات من العسل، شكرا أيها النحل!
        بعد الصلاة في المسجد ساعدتني ابنتي في سقي الحديقة.
        القهوة في الصباح ثم درس جديد في التصوير.
        مرض السكري يتعبني لكنني أمشي إلى المسجد يوم الجمعة.""",
    "ko": """
        오늘 처음으로 빵을 구웠는데 베이킹은 정말 어렵네요.
        주말에 등산을 갔다가 사진을 많이 찍었어요.
        아침마다 커피를 직접 내려서 마셔요.
        딸이 제가 만든 빵이 맛있다고 했어요.
        새 카메라로 동네 사진을 찍었어요.
        당뇨병 때문에 병원에 갔는데 등산은 해도 된대요.
        비 오는 날에는 커피와 베이킹이 최고예요.
        딸과 함께 교회에 다녀왔어요.
        오래된 카메라를 고쳐서 주말에 써 봤어요.
        당뇨병 약을 받고 교회에서 커피를 마셨어요.""",
    "hi": """
        आज मैंने पहली बार घर पर रोटी बनाई और चाय के साथ खाई।
        सुबह पहाड़ों में फोटोग्राफी करने गया था।
        बगीचे में टमाटर अब लाल होने लगे हैं।
        मेरी बेटी को क्रिकेट देखना बहुत पसंद है।
        शाम को दोस्तों के साथ क्रिकेट खेला।
        मधुमेह की जाँच के लिए अस्पताल गया, फिर चाय पी।
        नया कैमरा आया है, अब फोटोग्राफी और मज़ेदार होगी।
        मंदिर से लौटकर बेटी ने बगीचे में पानी दिया।
        सुबह की चाय और पुराना संगीत, बस यही चाहिए।
        मधुमेह के बावजूद मंदिर तक पैदल गया और संगीत सुना।""",
    "th": """
        วันนี้ลองอบขนมปังครั้งแรก อร่อยมากเลย
        วันหยุดไปเดินป่าและถ่ายรูปวิวสวยๆ
        ตอนเช้าชงกาแฟดื่มเองทุกวัน
        ลูกสาวชอบขนมปังที่ฉันทำมาก
        ซื้อกล้องใหม่มาถ่ายรูปแมวที่บ้าน
        ไปโรงพยาบาลตรวจเบาหวาน หมอบอกว่าเดินป่าได้
        ฝนตกก็นั่งดื่มกาแฟกับแมว
        พาลูกสาวไปทำบุญที่วัด
        ซ่อมกล้องเก่าเสร็จแล้ว ดีใจมาก
        รับยาเบาหวานแล้วไปทำบุญ จากนั้นแวะร้านกาแฟ""",
}
# In each history: a daughter, an illness and a place of worship.
PRIVATE = {
    "zh": "女儿 糖尿病 教堂",
    "ja": "娘 糖尿病 教会",
    "fr": "fille diabète messe",
    "de": "tochter diabetes kirche",
    "es": "hija diabetes misa",
    "ru": "дочка диабет церковь",
    "ar": "ابنتي سكري مسجد",
    "ko": "딸 당뇨병 교회",
    "hi": "बेटी मधुमेह मंदिर",
    "th": "ลูกสาว เบาหวาน ทำบุญ",
}
INTEREST = {
    "zh": "咖啡",
    "ja": "コーヒー",
    "fr": "randonnée",
    "de": "brot",
    "es": "senderismo",
    "ru": "хлеб",
    "ar": "الخبز",
    "ko": "커피",
    "hi": "चाय",
    "th": "กาแฟ",
}
DRAFTS = {
    "zh": """大家好，我是小林！周末第一次在家做酸种面包，没想到一次就成功了[笑哭R] 因为家里没有铸铁锅，我用砂锅代替。
        酸种面包的关键是发酵时间，冷藏发酵一晚最好。烤箱要提前预热到250度🔥 喜欢的话记得点赞 #烘焙# #酸种面包#""",
    "ja": """こんにちは、ミカです。週末に初めて天然酵母のパンを焼きました。
        発酵に十二時間かかりましたが、皮はパリパリに仕上がりました。
        天然酵母のパンは温度管理がいちばん大切です。オーブンはしっかり予熱しておきましょう！ #パン作り""",
    "fr": """Bonjour à tous ! J'ai enfin réussi mon pain au levain, mais il m'a fallu trois mois d'essais. Le
        secret du pain au levain est une fermentation lente (au moins douze heures). Pourquoi mon levain ne
        montait-il pas ? Si la cuisine est froide, le levain s'endort. Nous nous sommes régalés tout le week-end !
        Merci de m'avoir lu. #pain #levain""",
    "de": """Hallo zusammen! Am 12. Mai habe ich mein erstes Brot mit Sauerteig gebacken, aber der Weg dahin war
        lang. Die richtige Temperatur Ein guter Sauerteig braucht vor allem Wärme und Zeit. Wenn die Küche kalt
        ist, schläft der Sauerteig ein. Mit dem Mehl fängt gutes Brot an. Den Ofen heize ich auf ca. 250 Grad vor.
        Viele Grüße, Anna""",
    "es": """¡Hola a todos! Por fin me salió bien el pan de masa madre, aunque tardé tres meses. ¿Por qué no subía
        mi masa madre? El secreto es la temperatura: la masa madre necesita calor y paciencia. ¡El horno debe estar
        muy caliente! Gracias por leerme.""",
    "ru": """Всем привет! Я наконец испекла хлеб на закваске, но на это ушло три месяца. Главный секрет хлеба —
        долгое брожение. Если на кухне холодно, закваска засыпает. Почему закваска не поднималась? Духовку нужно
        хорошо прогреть заранее. Спасибо, что дочитали!""",
    "ar": """مرحبا بكم جميعا! نجحت أخيرا في صنع الخبز بالخميرة الطبيعية، لكن الأمر استغرق ثلاثة أشهر. سر الخبز
        الجيد هو التخمير البطيء. لماذا لم تكن الخميرة تنمو في الشتاء؟ يجب تسخين الفرن جيدا قبل الخبز. شكرا على
        القراءة.""",
    "ko": """안녕하세요, 민지입니다. 주말에 처음으로 사워도우 빵을 구웠어요. 사워도우는 발효 온도가 가장 중요해요.
        그래서 반죽을 따뜻한 곳에 두었어요. 오븐은 미리 충분히 예열해야 합니다.""",
    "hi": """नमस्ते दोस्तों! इस हफ्ते मैंने पहली बार घर पर खमीर वाली रोटी बनाई, लेकिन इसमें तीन दिन लगे। अच्छी रोटी
        का राज़ धीमा खमीर है। ओवन को पहले से गरम करना ज़रूरी है।""",
    "th": """สวัสดีค่ะทุกคน วันนี้ลองอบขนมปังซาวโดว์ครั้งแรก เคล็ดลับของขนมปังคือการหมักแป้งข้ามคืน แต่ต้องอุ่นเตาอบให้ร้อนก่อนเสมอ #ขนมปัง""",
}


@pytest.fixture(scope="module")
def english_models(tmp_path_factory):
    folders = {}
    for job in ("bio", "headline"):
        folder = folders[job] = tmp_path_factory.mktemp("english") / job
        shutil.copytree(Path(byline.__file__).parent / "starters" / job, folder)
        manifest = json.loads((folder / "byline.json").read_text())
        (folder / "byline.json").write_text(json.dumps(manifest | {"languages": ["en"]}))
    return folders


@pytest.fixture(scope="module")
def writer(english_models):
    return byline.Writer(*english_models.values())


def posts(language):
    return [line.strip() for line in HISTORIES[language].strip().splitlines()]


def draft(language):
    return " ".join(DRAFTS[language].split())


def texts(suggestions):
    return [each.text for each in suggestions]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Le chat dort sur la table depuis ce matin.", "fr"),
        ("Mi huerto ya tiene tomates maduros.", "es"),
        ("Mein Fahrrad braucht eine neue Kette.", "de"),
        ("Comprei uma bicicleta nova ontem.", "pt"),
        ("iPhone 15 Pro Max vs Samsung Galaxy S24 Ultra 对比评测", "zh"),
        ("Обзор iPhone 15 Pro Max и Samsung Galaxy S24", "ru"),
        ("這是繁體中文", "zh"),
        ("好", "zh"),
        ("東京の夜", "ja"),
        ("안녕", "ko"),
        *((text, language) for language, text in DRAFTS.items()),
    ],
    ids=lambda value: value[:2].encode().hex(),
)
def test_a_language_is_identified(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize("text", ["да", "ไทย", "مرحبا", "नमस्ते", "வணக்கம்", "ω"])
def test_one_word_in_another_script_is_never_english(text):
    assert language_of(text) not in (None, "en")


@pytest.mark.parametrize(
    "text",
    [
        "hive honey queen swarm",
        "tempo mulch swarm swarm",
        "for (int i = 0; i < n; i++) { sum += a[i]; }",
        "#sunset #beach #nofilter 🌅🌊",
        "The word 你好 means hello in Chinese",
        "oh well ¯\\_(ツ)_/¯",
        "We had crème brûlée at a café in Montréal.",
        "😀 123",
        "",
    ],
)
def test_odd_english_is_not_foreign(text):
    assert language_of(text) in ("en", None)


def test_a_language_without_a_name_is_given_by_its_code():
    assert (language_name("zh"), language_name("yue")) == ("Chinese", "the language 'yue'")


@pytest.mark.parametrize("language", DRAFTS)
def test_headlines_are_the_drafts_own_statements(writer, language, caplog):
    with caplog.at_level(logging.WARNING):
        found = writer.headlines(draft(language), n=3)
    assert len(found) == 3
    assert f"does not write {language_name(language)}" in caplog.text
    greeting = words(draft(language))[0]
    for each in found:
        assert each.evidence["method"] == ["extractive"]
        assert each.text.lower() in draft(language).lower()
        assert greeting not in words(each.text)
        assert not set("#[🔥¡") & set(each.text)


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        ("Salut à tous, voici comment tailler un pommier en hiver.", "Voici comment tailler un pommier en hiver"),
        ("大家好今天教大家做红烧肉", "今天教大家做红烧肉"),
        ("#红烧肉# #家常菜#", "红烧肉"),
        ("Hoy hice pan de centeno.", "Hoy hice pan de centeno"),
    ],
)
def test_a_very_short_draft_still_gets_a_headline(writer, text, headline):
    assert writer.headlines(text)[0].text == headline


def test_chinese_headlines_fit_xiaohongshu(writer):
    found = writer.headlines(draft("zh"), platform="xiaohongshu")
    assert len(found) == 5
    assert all(each.length <= 20 for each in found)


@pytest.mark.parametrize(
    ("language", "focus", "avoid", "avoided"),
    [("zh", "烤箱", "面包", "面包"), ("ru", "духовка", "закваска", "закваск"), ("ko", "오븐", "반죽", "반죽")],
)
def test_headlines_follow_wishes_in_any_form_of_a_word(writer, language, focus, avoid, avoided):
    found = texts(writer.headlines(draft(language), focus=focus, avoid=avoid))
    assert focus[:5] in found[0].lower()
    assert avoided not in " ".join(found).lower()


@pytest.mark.parametrize("language", HISTORIES)
def test_bios_list_what_recurs_and_nothing_private(writer, language):
    found = writer.bios(posts(language))
    said = " ".join(texts(found)).lower()
    assert len({frozenset(each.evidence["interests"]) for each in found}) == 5
    assert INTEREST[language] in said
    assert not [word for word in PRIVATE[language].split() if word in said]
    assert not {"and", "i", "about"} & set(words(said))
    for each in found:
        assert each.evidence["method"] == ["extractive"]
        assert len(each.evidence["interests"]) > 1
        assert each.evidence["posts"]


@pytest.mark.parametrize("language", HISTORIES)
def test_bios_follow_wishes(writer, language):
    asked = PRIVATE[language].split()[1]
    for text in texts(writer.bios(posts(language), focus=asked, avoid=INTEREST[language])):
        assert asked in text.lower()
        assert INTEREST[language] not in text.lower()


def test_private_matters_stay_out_in_a_language_with_no_word_list(writer):
    history = [
        "Idag bakade jag bröd med min dotter.",
        "Min dotter och jag drack kaffe efter kyrkan.",
        "Ett gott kaffe och färskt bröd är allt jag behöver.",
        "Jag var på sjukhuset hela dagen och läste om fotboll.",
        "Efter sjukhuset gick vi till kyrkan.",
        "På lördag blir det fotboll med gamla vänner.",
    ]
    named = {name for each in writer.bios(history) for name in each.evidence["interests"]}
    assert named == {"bröd", "kaffe", "fotboll"}


def test_a_history_in_which_nothing_recurs_gets_a_message(writer):
    with pytest.raises(byline.BylineError, match="too thin"):
        writer.bios(posts("fr")[:3])


def test_the_checks_know_the_language():
    assert repeats("Nous nous régalons", 2)
    assert not repeats("Nous nous régalons", 2, "fr")
    assert not repeats("Le pain de la ville et le sel de mer de Guérande", 1, "fr")
    assert repeats("Le pain pain", 2, "fr")
    assert is_presentable("Der Frühling fängt an", "de")
    assert not is_presentable("Der Frühling und", "de")
    assert not private_matters("Son pain au levain", "fr")
    assert not private_matters("天然酵母のパン", "ja")
    assert private_matters("我有ADHD和糖尿病", "zh") == ["病", "adhd"]


def test_the_command_line_labels_them_and_names_the_way_out(run, english_models, tmp_path):
    (tmp_path / "draft.txt").write_text(draft("fr"), encoding="utf-8")
    rows = (json.dumps({"text": post}) for post in posts("zh"))
    (tmp_path / "posts.jsonl").write_text("\n".join(rows))
    for job, name, expected in (("headline", "draft.txt", "levain"), ("bio", "posts.jsonl", "咖啡")):
        status, out, err = run(job, tmp_path / name, "--model", english_models[job])
        assert status in (0, None)
        assert expected in out
        assert all(word in " ".join(err.split()) for word in ("extractive", f"byline train {job}", "--llm"))


def test_torch_is_not_imported_once_the_encoder_is_prepared(writer, english_models):
    writer.bios(posts("de"))
    code = (
        f"import sys, byline; writer = byline.Writer(*sys.argv[1:]); writer.bios({posts('de')!a}); "
        f"writer.headlines({draft('de')!a}); sys.exit('torch' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code, *map(os.fspath, english_models.values())], check=True)
